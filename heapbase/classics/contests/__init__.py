"""Contest problems about games, in their exact input and output formats."""
