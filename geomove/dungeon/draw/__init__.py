"""Pictures of a dungeon. Importing any of it loads Matplotlib."""
