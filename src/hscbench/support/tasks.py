"""Several results in one job, each computed only if it is out of date.

Starting Python costs more than clustering a small collection, so a job takes a batch of tasks.
Each task leaves a record beside its files. The job's one declared output is a receipt for them all.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hscbench.errors import InputError
from hscbench.support.fingerprint import digest, file_state
from hscbench.support.isolation import run_isolated
from hscbench.support.plugins import blaming
from hscbench.support.reading import files_read
from hscbench.support.storage import RESULTS, read_json, recall, write_json
from hscbench.support.versions import loaded_versions

log = logging.getLogger(__name__)


@dataclass
class Receipt:
    files: dict[str, str]  # the state of each file that was made, or that the making depends on
    failures: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, files: Sequence[Path]) -> Receipt:
        return cls({str(file): file_state(file) for file in files})

    def holds(self) -> bool:
        """What failed is tried again by the next run."""
        return not self.failures and all(file_state(Path(f)) == s for f, s in self.files.items())


@dataclass
class Record:
    key: str  # a digest of all that the result depends on
    receipt: Receipt
    checksum: str = ""  # changes with the result, for the tasks that need it
    versions: dict[str, str] = field(default_factory=dict)


@dataclass
class Task:
    title: str  # as in "algorithm hsc on ehd"
    record: Path
    products: list[Path]
    settings: object  # with `needs`, all that the products depend on
    work: Callable[[], str | None]  # writes the products, and may return a checksum of them
    needs: Sequence[Path] = ()  # the records of earlier tasks

    def needed(self) -> list[Record]:
        return [read_json(file, Record) for file in self.needs]

    def key(self) -> str:
        return digest(self.settings, [record.checksum for record in self.needed()])

    def is_done(self) -> bool:
        last = recall(self.record, Record)
        return last is not None and last.key == self.key() and last.receipt.holds()

    def fail(self, *reasons: str) -> None:
        for file in self.products:
            file.unlink(missing_ok=True)
        write_json(self.record, Record(self.key(), Receipt({}, list(dict.fromkeys(reasons)))))

    def run(self) -> None:
        if failed := [reason for record in self.needed() for reason in record.receipt.failures]:
            return self.fail(*failed)
        try:
            with blaming(self.title):
                checksum = self.work() or self.key()
        except InputError as error:
            log.warning("%s", error, exc_info=error.__cause__)
            return self.fail(" ".join(str(error).split()))
        versions = {name: v for record in self.needed() for name, v in record.versions.items()}
        receipt = Receipt.of([*self.products, *files_read(RESULTS)])
        return write_json(
            self.record, Record(self.key(), receipt, checksum, versions | loaded_versions())
        )


def run_tasks(tasks: Sequence[Task], receipt: Path, workers: int = 1) -> None:
    """Run those that are out of date, in order unless there are several workers."""

    def run_if_due(index: int) -> None:
        if not tasks[index].is_done():
            tasks[index].run()

    def crashed(index: int, how: str) -> None:
        tasks[index].fail(f"{tasks[index].title}: {how}")

    run_isolated(len(tasks), run_if_due, crashed, min(workers, len(tasks)))
    whole = Receipt.of([task.record for task in tasks])
    for task in tasks:
        part = read_json(task.record, Record).receipt
        whole.files |= part.files
        whole.failures += part.failures
    write_json(receipt, whole)


def require_success(record: Path) -> None:
    if failures := read_json(record, Record).receipt.failures:
        raise InputError(failures[0])


def drop_void_receipts(folder: Path) -> list[Path]:
    """Delete those below the folder that no longer hold, and return them."""
    receipts = {file: recall(file, Receipt) for file in folder.rglob("*.json")}
    void = [file for file, receipt in receipts.items() if not receipt or not receipt.holds()]
    for file in void:
        file.unlink()
    return void
