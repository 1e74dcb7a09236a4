"""Moving by wheels or by pivots. Read `motion` first."""
