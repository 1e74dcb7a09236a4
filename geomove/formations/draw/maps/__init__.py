"""A table as a rulebook would print it, with symbols, names and dimensions."""
