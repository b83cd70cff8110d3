# What the bot may do without asking you. It reads this file when it starts.

# Items that it hands to anyone who asks; * matches any part of a name. Anything else is escalated,
# except what it has just gathered for the one who asked.
may_give:
  # - bread
  # - "*_sapling"
