"""A LaTeX macro for each number, named so that several collections' load together."""

import re

from hscbench.reporting.markup import latex

_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_SIGNS = {"-": "Dash", ".": "Point", " ": "Space", "+": "Plus", "_": "", ",": ""}
# A short name that two collections define would silently be the number of one of them.
_AMBIGUOUS = (
    r"\providecommand{\hscambiguous}[1]{\def#1{\PackageError{hscbench}{Several collections define"
    r" \string#1. Put the collection's name after \string\hsc}{}}}"
)


def _letters(name: str) -> str:
    words = re.findall(r"[A-Za-z]+|[0-9]|\.|(?<==)-", name)
    return "".join(
        _DIGITS[int(word)]
        if word.isdigit()
        else _SIGNS.get(word, word[0].upper() + word[1:].lower())
        for word in words
    )


def spelt(name: str) -> str:
    """Any name in letters, digits and underscores, with a word for each other character."""
    return re.sub(
        r"[^A-Za-z0-9_]", lambda found: f"_{_SIGNS.get(found[0], f'U{ord(found[0])}')}_", name
    )


def macro_names(names: list[str], owner: str = "") -> dict[str, str]:
    """`ari_ehd80_hsc` of `wang` becomes `hscWangAriEhdEightZeroHsc`: a macro is letters alone."""
    macros: dict[str, str] = {}
    taken = set()
    for name in dict.fromkeys(names):
        macro = "hsc" + _letters(spelt(owner)) + _letters(name)
        while macro in taken:
            macro += "Again"
        macros[name] = macro
        taken.add(macro)
    return macros


def definitions(numbers: dict[str, str], owner: str, with_short_names: bool) -> str:
    full, short = macro_names(list(numbers), owner), macro_names(list(numbers))
    lines = [rf"\newcommand{{\{full[name]}}}{{{latex(text)}}}" for name, text in numbers.items()]
    if with_short_names:
        lines.append(_AMBIGUOUS)
        lines += [
            rf"\ifdefined\{short[name]}\hscambiguous\{short[name]}"
            rf"\else\newcommand{{\{short[name]}}}{{{latex(text)}}}\fi"
            for name, text in numbers.items()
        ]
    return "".join(f"{line}%\n" if line.endswith("}") else f"{line}\n" for line in lines)
