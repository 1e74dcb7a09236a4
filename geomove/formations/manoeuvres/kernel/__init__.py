"""The kernel for wheels and pivots."""
