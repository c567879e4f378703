"""Each function checks the rule that it is named after."""
