"""The map of what the bot has explored: its tiles on disk, what keeps them current, and the picture."""
