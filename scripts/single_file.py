"""A file that a batch wrote beside its receipt is there, unless its method failed."""

from pathlib import Path

from hscbench.errors import InputError
from hscbench.planning.paths import Folder


def main(folder: Folder, file: str) -> None:
    if not Path(file).exists():
        raise InputError(f"{file} was not made")
