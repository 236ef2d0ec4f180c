"""Compare the run with the reference, and fail on a difference."""

from hscbench.errors import InputError
from hscbench.jobs.job import job
from hscbench.jobs.results import Results
from hscbench.jobs.verification import differences
from hscbench.planning.paths import REFERENCE_FOLDER, Folder


@job
def main(folder: Folder, tolerances: dict[str, float]) -> None:
    if found := differences(folder, REFERENCE_FOLDER, tolerances):
        raise InputError(f"the run differs from the reference: {'; '.join(found)}")
    if Results(folder).info.photos:
        print("Verified: descriptors, labels, scores and verdicts match the reference.")
    else:
        print("Verified: labels, scores and verdicts. Checking the descriptors needs the photos.")
