"""The scores against the ratio of the largest class to the smallest."""
