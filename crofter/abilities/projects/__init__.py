"""Lists of calls that outlast turns and restarts."""
