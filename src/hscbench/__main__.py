"""`python -m hscbench`."""

from hscbench.cli.commands import app

app(prog_name="hscbench")
