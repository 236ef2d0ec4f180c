"""Fail with the reason why a study cannot be made, which is known only after the scan."""

from pathlib import Path

from hscbench.errors import InputError


def main(never: Path, reason: str) -> None:
    raise InputError(reason)
