"""Notes that last for months."""
