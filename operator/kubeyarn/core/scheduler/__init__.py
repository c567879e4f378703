"""Decides which ask is granted next, and says why the others wait. kube-scheduler decides where a pod runs."""
