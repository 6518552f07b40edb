"""From what the user named (a file, a folder, flags, the catalogue) to tasks."""
