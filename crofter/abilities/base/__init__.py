"""Choosing and levelling the bot's own plots."""
