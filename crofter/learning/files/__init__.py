"""A skill's files: reading SKILL.md, skill.py and contract.yaml, and comparing two versions."""
