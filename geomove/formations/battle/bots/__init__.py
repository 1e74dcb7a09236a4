"""The bots that ship with geomove. They use only its public API, and so serve as examples."""
