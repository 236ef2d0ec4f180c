"""`python -m hscbench`."""

from hscbench.cli import app

app(prog_name="hscbench")
