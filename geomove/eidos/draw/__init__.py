"""Pictures of a world. Importing any of it loads Matplotlib."""
