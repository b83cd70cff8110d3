"""Writing new skills, and new versions of them, with the model."""
