"""Scenarios and records, in and out of TOML, JSON and CSV."""
