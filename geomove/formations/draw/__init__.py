"""Pictures of a table and of its results. Whatever the axes say, the drawing is in UD."""
