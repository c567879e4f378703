"""What the rows share: the clusters that they run on, the master that drives them, and how rounds are timed."""
