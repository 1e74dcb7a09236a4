"""Reviewing a game: where it was lost, and what was better."""
