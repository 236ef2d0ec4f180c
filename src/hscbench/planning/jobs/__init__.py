"""Each rule's job for one collection: its script, its arguments, its inputs and its cost."""
