"""Descriptors: each turns an H×W×3 uint8 array into a vector."""
