"""Getting an item, from one request and with no model."""
