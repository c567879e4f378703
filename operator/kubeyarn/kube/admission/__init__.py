"""Decides whether a queue allows an application or a pod. There is no webhook, so this runs after `kubectl apply`."""
