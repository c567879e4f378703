"""Talks to the API server: requests, watches, informers, work queues and Events. It knows nothing of YARN's rules."""
