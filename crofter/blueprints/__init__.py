"""What to build and in which order. It is all pure: the actions bring the world and do the touching."""
