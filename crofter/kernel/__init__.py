"""The gate that every call passes, jobs, and what an action, a goal and a routine are. It names no ability."""
