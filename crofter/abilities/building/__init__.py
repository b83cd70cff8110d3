"""Planning, building and undoing."""
