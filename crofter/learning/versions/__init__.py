"""The versions of skills in the home's git repository: reading them, committing drafts, and merging."""
