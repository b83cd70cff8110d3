"""What chooses: the turn, the draft, the model, and typed commands."""
