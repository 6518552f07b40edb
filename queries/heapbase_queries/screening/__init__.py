"""Checking a large table on numpy arrays, so that the far slower SQL of audit.py sees only what looks wrong."""
