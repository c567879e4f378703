"""The entities that masters write to Hadoop's timeline service, and their JSON in its versions 1 and 2."""
