"""The outcomes of a position and their numbers in solved rows. Queries need them without loading NumPy."""

OUTCOMES = ("loss", "win", "draw", "unknown")
LOSS, WIN, DRAW, UNKNOWN = range(4)
