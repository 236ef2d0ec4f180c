"""Scores, statistics and verdicts, computed from stored labels."""
