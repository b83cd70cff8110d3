"""Questions about the bot and what it sees."""
