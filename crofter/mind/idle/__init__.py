"""The life that the bot leads when nobody wants it."""
