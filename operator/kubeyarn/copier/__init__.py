"""Copies containers' consoles to the log store as they grow. The operator starts it, as a process of its own."""
