"""A node's `mapreduce_shuffle` service: it keeps map output after the pod that made it has gone."""
