"""Chests and barrels."""
