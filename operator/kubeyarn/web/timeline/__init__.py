"""Serves the reads of the timeline service. The log server takes its writes."""
