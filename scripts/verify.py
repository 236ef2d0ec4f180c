"""Compare the run with the reference, and fail on a difference."""

from pathlib import Path

from hscbench.errors import InputError
from hscbench.evaluation.verification import differences
from hscbench.storage import read_json


def main(summary: Path, reference: str) -> None:
    if found := differences(summary.parents[1], Path(reference)):
        raise InputError("the run differs from the reference:\n  " + ";\n  ".join(found))
    if read_json(summary)["photos"]:
        print("Verified: descriptors, labels, scores and verdicts match the reference.")
    else:
        print("Verified: labels, scores and verdicts. Checking the descriptors needs the photos.")
