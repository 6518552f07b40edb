"""The usual wrong ways to answer a task, and what each of them gives."""
