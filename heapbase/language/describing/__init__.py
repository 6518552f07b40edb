"""A task's rules in words."""
