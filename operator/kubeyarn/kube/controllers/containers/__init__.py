"""The controller of YarnContainers, with the admission of new ones and all that concerns their pods."""
