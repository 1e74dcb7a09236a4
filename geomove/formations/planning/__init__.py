"""The planners. Each searches with the hot loop, and lets the referee have the last word."""
