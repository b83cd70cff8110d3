"""Going somewhere."""
