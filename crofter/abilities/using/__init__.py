"""Using an item on a block or an animal."""
