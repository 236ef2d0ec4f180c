"""A record of each file that hscbench wrote, with its checksum. It changes no other file."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from hscbench.errors import InputError, some
from hscbench.planning.paths import SUMMARY, Folder
from hscbench.support.listing import is_hidden, is_results, listing_digest, stamp
from hscbench.support.reading import are_unchanged
from hscbench.support.storage import file_sha256, recall, remove, whole_files, write_json

_EMPTY = sha256().hexdigest()


@dataclass(frozen=True)
class Written:
    checksum: str
    job: str = ""
    sources: dict[str, str] = field(default_factory=dict)  # the checksums of what it was made from
    stamp: str = ""  # while that holds, the file need not be read again
    gone: bool = False  # and hscbench knows it


@dataclass(frozen=True)
class JobState:
    """What Snakemake cannot see by itself. It sees `revision`, as a parameter of the job."""

    revision: int = 0
    failed: bool = False  # one of its methods did
    reads: dict[str, str] = field(default_factory=dict)  # what a user's method read


def checksum(path: Path) -> str:
    if path.is_dir():
        return listing_digest(path, keep=lambda name: not is_hidden(name))
    return file_sha256(path) if path.is_file() else ""


class Ledger:
    """One small note for each file and job of a folder, so that jobs never share one."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.root = folder, folder.root
        self.file_notes, self._job_notes = folder.notes / "files", folder.notes / "jobs"

    def _note_of(self, file: Path) -> Path:
        return self.file_notes / f"{file.relative_to(self.root)}.json"

    def find(self, file: Path) -> Written | None:
        return recall(self._note_of(file), Written)

    def record(self, file: Path, written: Written) -> None:
        write_json(self._note_of(file), written)
        vars(self).get("files", {})[file] = written

    @cached_property
    def files(self) -> dict[Path, Written]:
        notes = whole_files(self.file_notes, "**/*.json")
        names = [self.root / note.relative_to(self.file_notes).with_suffix("") for note in notes]
        return {file: written for file in names if (written := self.find(file))}

    def job(self, name: str) -> JobState:
        return recall(self._job_notes / f"{name}.json", JobState) or JobState()

    def record_job(self, name: str, state: JobState) -> None:
        write_json(self._job_notes / f"{name}.json", state)

    def is_public(self, file: Path) -> bool:
        return not file.is_relative_to(self.folder.work) and not file.is_dir()

    def is_as_written(self, file: Path) -> bool:
        written = self.files.get(file)
        if not written or written.gone:
            return False
        return written.stamp == stamp(file) or written.checksum == checksum(file)

    def changed(self) -> list[Path]:
        """The files that someone else edited or deleted."""
        return [f for f, each in self.files.items() if not each.gone and not self.is_as_written(f)]

    def revisions(self, trusting: bool = False) -> dict[str, int]:
        """Each job's. It rises if a method failed, or a file that it wrote or read has changed."""
        jobs = {name: self.job(name) for name in {each.job for each in self.files.values()} if name}
        due = {self.files[file].job for file in self.changed()}
        due |= {name for name, job in jobs.items() if job.failed or not are_unchanged(job.reads)}
        return {name: job.revision + (name in due and not trusting) for name, job in jobs.items()}

    def set_aside(self, file: Path) -> None:
        """Keep a file that is not as hscbench wrote it, under another name."""
        if file.is_file() and self.is_public(file):
            kept = file.with_suffix(f".edited.{checksum(file)[:6]}{file.suffix}")
            shutil.move(file, kept)
            print(f"{file} had been edited, and is kept as {kept}.", flush=True)

    def discard(self, files: Iterable[Path]) -> None:
        """Of these, remove the ones that hscbench wrote."""
        for file in [each for each in files if each in self.files and not self.files[each].gone]:
            if not self.is_as_written(file):
                self.set_aside(file)
            if file != self.folder.photos:  # unpacking them anew looks at each one
                remove(file)
            self.record(file, replace(self.files[file], gone=True))

    def discard_below(self, folder: Path) -> None:
        self.discard([file for file in self.files if file.is_relative_to(folder)])

    def begin_run(self, revisions: dict[str, int]) -> None:
        """Snakemake deletes a job's outputs before it starts, so edits are set aside first."""
        self.file_notes.mkdir(parents=True, exist_ok=True)
        for name, revision in revisions.items():
            if revision != self.job(name).revision:
                self.record_job(name, JobState(revision))
        self.discard(self.changed())

    def end_run(self) -> None:
        """Remove what is out of date, and what only stood in for a result that was not made."""
        empty = [file for file, each in self.files.items() if each.checksum == _EMPTY]
        self.discard([*self.outdated(), *filter(self.is_public, empty)])
        for file, each in self.files.items():
            if file.is_file() and each.stamp != (now := stamp(file)) and self.is_as_written(file):
                self.record(file, replace(each, stamp=now))

    def sources_among(self, inputs: Iterable[Path]) -> dict[str, str]:
        """The lists of files are left out: they change with dates, where no result does."""
        sources = {}
        for file in inputs:
            if (owner := _owner(file)) and not file.is_relative_to(owner.files.parent):
                written = Ledger(owner).find(file)
                sources[os.path.relpath(file, self.root)] = written.checksum if written else ""
        return sources

    def outdated(self) -> set[Path]:
        """The files that were made from one that has been made otherwise since."""
        names = {name for each in self.files.values() for name in each.sources}
        paths = {name: Path(os.path.normpath(self.root / name)) for name in names}
        others = {_owner(path) for path in paths.values()} - {self.folder}
        now = {f: w for each in others if each for f, w in Ledger(each).files.items()} | self.files
        checksums = {name: now[path].checksum for name, path in paths.items() if path in now}
        found = {f for each in others if each for f in Ledger(each).outdated()}
        while more := {
            file
            for file, each in self.files.items()
            if file not in found
            and any(checksums.get(n, c) != c or paths[n] in found for n, c in each.sources.items())
        }:
            found |= more
        return found & self.files.keys()

    def require_free(self, outputs: Iterable[Path]) -> None:
        """Refuse a folder of someone else's, or a file of theirs where a run would write one."""
        if not is_results(self.root) and (
            self.root.is_file()
            or any(not f.is_dir() and not is_hidden(f.name) for f in self.root.rglob("*"))
        ):
            remedy = "" if self.folder == SUMMARY else ", or choose another with name="
            raise InputError(
                f"hscbench did not make {self.root}, and will not write in it. Move it{remedy}"
            )
        ours = {file for file, each in self.files.items() if not each.gone}
        if foreign := [file for file in set(outputs) - ours if os.path.lexists(file)]:
            raise InputError(f"hscbench did not make {some(sorted(foreign))}, and would; move it")

    def require_no_output(self, outputs: Iterable[Path], inputs: dict[str, str]) -> None:
        """Refuse an input, by its setting, that a run would write or delete."""
        ours = [file for file, each in self.files.items() if not each.gone]
        places = [*ours, *outputs, self.folder.work, self.folder.logs, self.folder.photos]
        real = {self.root.resolve() / place.relative_to(self.root) for place in places}
        for setting, name in inputs.items():
            if real.intersection([Path(name).resolve(), *Path(name).resolve().parents]):
                raise InputError(
                    f"{setting}={name} is among the files that hscbench writes for "
                    f"{self.folder.name}. Copy it to another folder, and give the copy"
                )


def _owner(file: Path) -> Folder | None:
    return Folder(file.parts[1]) if file.is_relative_to(Folder.parent) else None
