"""Starts and controls a practice world."""
