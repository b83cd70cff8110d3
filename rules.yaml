# What the bot may do without asking you. It reads this file when it starts.

# Items that it hands to anyone who asks; * matches any part of a name. Anything else is escalated,
# except what it has just gathered for the one who asked.
may_give:
  # - bread
  # - "*_sapling"

# How your server's chat looks, if the bot mistakes it. Vanilla and the common plugins need nothing here.
# {name} is the speaker, {text} their words, and {any} anything else; the rest must match as it stands.
# A speaker who is known only from such text is unverified: they can talk and summon, and never count as an operator.
chat:
  formats:
    # - "{any} :: {name} says {text}"
  # Answered with a whisper.
  whispers:
    # - "PM from {name} - {text}"
  # Lines from the server that look like speech and are not.
  notices:
    # - "Quest: {any}"
