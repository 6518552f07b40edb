"""A task in words."""
