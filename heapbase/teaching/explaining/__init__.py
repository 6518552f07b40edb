"""Worked solutions in Russian: why each answer holds, the winner's strategy, and a pupil's program."""
