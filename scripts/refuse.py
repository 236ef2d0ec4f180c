"""Fail with the reason why a study cannot be made, which is known only once the files are."""

from hscbench.errors import InputError
from hscbench.planning.paths import Folder


def main(folder: Folder, reason: str) -> None:
    raise InputError(reason)
