"""The longer work behind some verbs. Unlike the files in verbs/, these may import any part of the bot."""
