"""Russian and English for tasks: reading statements, writing them, and describing rules."""
