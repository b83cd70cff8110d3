"""Pure functions that say whether an intent is allowed, refused or escalated."""
