"""Telegram: commands and buttons come in by long polling, and messages go out through an outbox on disk."""
