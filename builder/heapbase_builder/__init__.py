"""Rules to tables."""
