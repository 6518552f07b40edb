"""Reading a draft of a task as a strict editor would."""
