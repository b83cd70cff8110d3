"""Speaking to players."""
