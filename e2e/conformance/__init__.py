"""One black-box suite, by rule id, for both kubeyarn and Hadoop."""
