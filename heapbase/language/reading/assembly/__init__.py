"""From the facts of a whole statement to a task model, and its rivals."""
