"""A seeded run of faults on kind, and a checker that does not use the operator's books."""
