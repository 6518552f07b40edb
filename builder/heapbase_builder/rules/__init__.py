"""The task model, and what can be proved from it."""
