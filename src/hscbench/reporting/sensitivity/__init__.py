"""The claims under each reading of the paper."""
