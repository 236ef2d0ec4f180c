"""The `hscbench` command: the workflow, from any folder."""
