"""Practice for a pupil who installs nothing: one HTML file of tasks, verdicts, solutions and games."""
