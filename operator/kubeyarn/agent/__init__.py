"""The agent is the NodeManager of one pod. It runs beside `main`, the pod's container that runs the user's process.

It keeps its imports few, because every Hadoop container pays for them in memory and in time to start.
"""
