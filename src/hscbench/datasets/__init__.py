"""Collections of images: where they come from, what is in them, and their labels."""
