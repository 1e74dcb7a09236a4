"""The kernel for wheels and pivots. `judge` is the way in, and `kernel` the place to start."""
