"""Crafting and smelting."""
