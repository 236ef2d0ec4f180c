"""Try each σ rule on generated shapes."""

from pathlib import Path

from hscbench.evaluation.sigma_study import shape_studies
from hscbench.storage import write_csv


def main(**files: Path) -> None:
    for name, table in shape_studies().items():
        write_csv(files[name], table)
