"""Compiled backward induction."""
