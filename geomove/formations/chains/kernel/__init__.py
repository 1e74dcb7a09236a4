"""The kernel for chains of links. Read `kernel` first."""
