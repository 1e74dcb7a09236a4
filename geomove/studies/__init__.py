"""Running a function over many cases, and summing up what it finds. Imports no game."""
