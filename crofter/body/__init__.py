"""The supervised bridge to the game: join, hear, speak, and work."""
