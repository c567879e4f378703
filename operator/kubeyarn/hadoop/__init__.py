"""Hadoop's wire protocol and file formats, for the operator, the agent and the client alike.

It also builds the reports that the RPC and web servers share.
"""
