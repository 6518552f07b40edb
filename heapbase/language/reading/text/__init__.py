"""From pasted characters to sentences of known words."""
