"""Listing, hunting and leading animals."""
