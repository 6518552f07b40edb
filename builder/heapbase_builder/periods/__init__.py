"""Periods of games of one heap whose moves change it by bounded amounts, proved by a window of values that repeats."""
