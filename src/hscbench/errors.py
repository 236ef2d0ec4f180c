"""The errors that users are meant to read."""

import io
import re
import sys
from collections.abc import Iterable
from numbers import Integral

ERROR = "hscbench: error: "


class InputError(ValueError):
    """A mistake in what the user gave. Commands show its message, without a traceback."""


class TooFewImages(InputError):
    """There are fewer images, or fewer distinct vectors, than clusters."""


def check_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")


def some(names: Iterable[object], most: int = 8) -> str:
    """List names for a message, cut short where there are many."""
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def merged(failures: Iterable[str]) -> list[str]:
    """One line for an algorithm that failed in the same way on several features."""
    features: dict[tuple[str, str], dict[str, None]] = {}
    for line in failures:
        found = re.fullmatch(r"(.*?algorithm \S+ on )([\w-]+)(: .*)", line)
        before, feature, after = found.groups() if found else (line, "", "")
        features.setdefault((before, after), {})[feature] = None
    return [f"{before}{', '.join(names)}{after}" for (before, after), names in features.items()]


def escape_unprintable() -> None:
    """A user's names may hold what the terminal's locale cannot show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
