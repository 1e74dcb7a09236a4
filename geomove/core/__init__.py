"""What all four games share. Imports no game."""
