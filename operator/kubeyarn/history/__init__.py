"""Remembers applications after their resources have gone. store/ runs in the log server, and the rest calls it."""
