"""Sweeping a family: it is cut into shards, and each is solved and answered as one set of games."""
