"""The record of each run of a skill, and whose fault a failure was."""
