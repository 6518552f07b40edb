"""Russian task text in, task model out."""
