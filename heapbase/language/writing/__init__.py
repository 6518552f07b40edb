"""From a task to an exam-style statement in Russian."""
