"""Russian and English for tasks: reading statements, and putting a task into words."""
