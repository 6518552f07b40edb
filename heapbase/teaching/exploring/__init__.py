"""How the answers of a family move with a parameter: formulas and charts."""
