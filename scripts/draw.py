"""A study's figures, each from its CSV file."""

from pathlib import Path
from typing import Any

from hscbench.frames import read_frame
from hscbench.plugins import load
from hscbench.reporting.style import Style, save


def main(data: list[Path], pictures: list[Path], study: str, style: dict[str, Any]) -> None:
    look = Style(**style)
    look.apply()
    for file in data:
        figure = load(f"hscbench.reporting.{study}.figures:{file.stem}")(read_frame(file), look)
        save(figure, [picture for picture in pictures if picture.stem == file.stem])
