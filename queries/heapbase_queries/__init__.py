"""Tables to answers, in SQL."""
