"""The Telegram door: commands and buttons come in by long polling, and pushes go out from a bag on disk."""
