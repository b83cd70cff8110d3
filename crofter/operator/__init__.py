"""What the bot's owner can do, and the surfaces through which they do it.

Read `verb.py` and one file of `verbs/` first. `service.py` runs a verb for any surface: `http/`, `terminal/`,
`telegram/` or `agents/`. `setup/` makes a home.
"""
