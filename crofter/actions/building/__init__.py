"""The actions that plan, build and undo."""
