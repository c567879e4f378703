"""Takes back borrowed capacity for a queue that is below its guarantee."""
