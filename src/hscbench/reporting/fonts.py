"""Finds the font of the figures."""

from contextlib import suppress

from hscbench.errors import InputError, some

_ALWAYS_THERE = ("DejaVu Sans", "serif", "sans-serif", "monospace")


def require_font(name: str) -> None:
    if name in _ALWAYS_THERE:
        return
    from matplotlib import font_manager  # planning calls this, and mostly does without it

    if name not in font_manager.get_font_names():
        # Matplotlib lists the fonts once, and never sees one that is installed later.
        for file in font_manager.findSystemFonts():
            with suppress(OSError, RuntimeError, NotImplementedError):
                font_manager.fontManager.addfont(file)
    if name not in (fonts := sorted(font_manager.get_font_names())):
        raise InputError(f"figure_font: '{name}' is not installed; try {some(fonts, 12)}")
