"""Requests to a language model: the endpoints, their dialects and errors, and the budget."""
