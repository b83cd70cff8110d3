"""Eating, digging free, and going back for its things after a death."""
