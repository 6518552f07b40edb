"""Pictures: the strip or map of positions, and strategy trees."""
