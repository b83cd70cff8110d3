"""Getting any item: `obtain`, and the felling, mining and tidying that it is made of."""
