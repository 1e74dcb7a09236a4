"""The ways round the obstacles, as a NetworkX graph."""
