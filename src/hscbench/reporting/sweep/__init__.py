"""Scores against an algorithm's parameters, and against k."""
