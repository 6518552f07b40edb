"""From a task to its table and its answers."""
