"""What the operator remembers of the cluster's objects, in the forms in which the controllers need them."""
