"""Backward induction on runs of an unknown, for tasks with too many starts to list."""
