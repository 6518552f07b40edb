"""The form in which a task is written or mended. It is filled from a typed model, and gives one back."""
