"""Rehearsal: a run in a fast practice world, where mistakes cost nothing."""
