"""Compare the run with the reference, and fail on a difference."""

from hscbench.errors import InputError
from hscbench.planning.job import job
from hscbench.planning.paths import REFERENCE_FOLDER, Folder
from hscbench.planning.results import Results
from hscbench.planning.verification import differences


@job
def main(folder: Folder, tolerances: dict[str, float]) -> None:
    if found := differences(folder, REFERENCE_FOLDER, tolerances):
        raise InputError(f"the run differs from the reference: {'; '.join(found)}")
    if Results(folder).info.photos:
        print("Verified: descriptors, labels, scores and verdicts match the reference.")
    else:
        print("Verified: labels, scores and verdicts. Checking the descriptors needs the photos.")
