"""The kernel for chains of links. `judge` is the way in, and `kernel` the place to start."""
