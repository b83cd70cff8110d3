"""Finding, digging and placing single blocks."""
