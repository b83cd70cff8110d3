"""Sleeping and sheltering."""
