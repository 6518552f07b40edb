"""What a sentence can say, and what came up in reading it."""
