"""Pure functions about pods: building one for a container, what it costs, and reading how it ended."""
