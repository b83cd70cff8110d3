"""Pictures: the map of what the bot has explored, and the view through its eyes."""
