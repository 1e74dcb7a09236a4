"""The score to expect of a battle, before any die falls. The `search` bot and the review use it."""
