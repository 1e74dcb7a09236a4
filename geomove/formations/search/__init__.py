"""Searching the moves of any motion as rows of numbers, and proving that there is none."""
