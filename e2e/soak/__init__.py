"""The soak test, which runs work on kind under a seeded series of faults, and then checks kubeyarn's promises.

stage.py sets the cluster up, work.py keeps applications running, and faults.py breaks things. The evidence does not
come from the operator's own accounting: containers and masters write a journal (journal.py), and witness.py watches
their pods. checker.py compares that with what the operator stored.
"""
