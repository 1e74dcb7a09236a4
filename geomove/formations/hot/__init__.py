"""The hot loop: many chains at once, in Numba. Only `kernel` and `grids` import Numba."""
