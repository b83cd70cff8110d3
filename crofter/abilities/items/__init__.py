"""The things that the bot carries."""
