"""What every picture draws alike: terrain, deployment zones and objectives."""
