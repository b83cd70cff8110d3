"""Review and upkeep: pull requests, merges, and what follows a demotion."""
