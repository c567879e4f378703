"""The transitions of applications, attempts and containers, and what each transition does."""
