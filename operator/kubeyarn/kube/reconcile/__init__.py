"""Brings each dirty object in line with the core's state. Every step can be repeated, or cut short, without harm."""
