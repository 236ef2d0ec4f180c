"""Today's methods, each from its own library and by its usual recipe."""
