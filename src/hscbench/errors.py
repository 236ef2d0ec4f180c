"""The errors that users are meant to read."""

from collections.abc import Iterable

ERROR = "hscbench: error: "


class InputError(ValueError):
    """A mistake in what the user gave. Commands show its message, without a traceback."""


class TooFewImages(InputError):
    """There are fewer images, or fewer distinct vectors, than clusters."""


def some(names: Iterable[object], most: int = 8) -> str:
    """List names for a message, cut short where there are many."""
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest
