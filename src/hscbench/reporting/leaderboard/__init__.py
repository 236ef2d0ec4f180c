"""Every chosen feature against every chosen algorithm."""
