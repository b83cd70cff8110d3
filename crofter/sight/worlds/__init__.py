"""Tells which of a server's worlds the bot is in, so that a reset world is not mistaken for the old one."""
