"""The tree of queues: its configuration and validation, who may enter a queue, and the limits within one."""
