"""Pictures of a board. Importing any of it loads Matplotlib."""
