"""The part of the report in which one looks at clusters and images."""
