"""Many games at once: the members of a family, their starts and their tables."""
