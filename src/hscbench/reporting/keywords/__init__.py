"""Reference classes from keywords."""
