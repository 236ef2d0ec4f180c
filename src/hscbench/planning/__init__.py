"""What a run will do, worked out from the settings before any job starts."""
