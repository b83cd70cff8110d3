"""`crofter doctor`. It must run when little else does, so it imports the bot only once git is known to work."""
