"""The drawing kit that gives all four games one look. Importing any of it loads Matplotlib."""
