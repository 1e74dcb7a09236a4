"""Moving by a chain of links. Read `motion` first."""
