"""The classic games: their theorems, and positions that know their value and their winning moves."""
