"""From sentences of words to their facts, sorted into rules and questions."""
