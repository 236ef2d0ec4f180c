"""Fail with the reason why a study cannot be made, which is known only after the scan."""

from pathlib import Path

from hscbench.errors import InputError
from hscbench.jobs import run


def main(never: Path, reason: str) -> None:
    raise InputError(reason)


if __name__ == "__main__":
    run(main)
