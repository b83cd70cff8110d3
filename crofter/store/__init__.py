"""What Crofter keeps on disk, as files that a person can read."""
