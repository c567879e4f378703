"""Reads the files in a container's <LOG_DIR>, and copies them to its console and to the log store."""
