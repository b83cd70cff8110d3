"""Land that the bot must keep out of."""
