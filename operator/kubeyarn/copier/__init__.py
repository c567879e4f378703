"""Copies each container's console, which is what `kubectl logs` shows, to the log store as it grows.

A kubelet rotates a console and removes it with its pod, so it has to be read while the container runs. The operator
starts the copier as a process of its own, and sends it an order whenever a container's state changes. The copier
answers when the pod may be deleted, and at last whether the logs were kept whole.
"""
