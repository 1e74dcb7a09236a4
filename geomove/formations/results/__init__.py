"""What a table answers. Each result prints, draws itself and has a `to_dict`."""
