"""The controller of YarnApplications, with the admission of new ones, their moves and their submissions' Secrets."""
