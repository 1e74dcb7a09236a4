"""A scenario on printed pages: its title, briefing, map, key and forces."""
