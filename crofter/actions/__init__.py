"""The verbs of the body, and the gate that every call passes."""
