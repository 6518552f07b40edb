"""A task's model in words, at three lengths: a sheet's cells (brief), a summary, and a whole statement.

The two short ones describe any task, with formulas where words fail. A statement is exact words or a refusal.
"""
