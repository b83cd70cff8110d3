"""The verbs of the operator, and thin surfaces on them."""
