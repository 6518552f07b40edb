"""Marking the responses of a class by a key."""
