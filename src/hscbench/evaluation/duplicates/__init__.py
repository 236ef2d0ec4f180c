"""Near-duplicates: miniatures → candidate pairs → aligned and compared → groups."""
