"""Describes a shard of a collection, and computes only what its cache lacks."""

from functools import cache, partial
from pathlib import Path

import numpy as np

from hscbench.datasets.files import File
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.scan import Decoding, Scan, apply_decodings
from hscbench.errors import InputError
from hscbench.features.extraction import Extraction
from hscbench.features.extractor import Extractor
from hscbench.features.matrix import as_matrix
from hscbench.support.fingerprint import digest, module_digest
from hscbench.support.plugins import load
from hscbench.support.reading import are_unchanged, unwatched
from hscbench.support.steps import Outcome, Step, run_steps
from hscbench.support.storage import whole_files
from hscbench.support.versions import installed_versions

DECODING = Extractor("decoding.files", "")  # its rows say how each file was read


def _chunks(folder: Path, wanted: set[str]) -> dict[Path, list[str]]:
    """The cached chunks that hold any of these images, oldest first, with their images."""
    files = sorted(whole_files(folder, "*.npz"), key=lambda file: file.stat().st_mtime_ns)
    chunks = {file: Outcome.load(file, with_arrays=False) for file in files}
    return {
        file: chunk.values["images"]
        for file, chunk in chunks.items()
        if not wanted.isdisjoint(chunk.values["images"]) and are_unchanged(chunk.reads)
    }


def _precisions(extractor: Extractor) -> list[str]:
    """Of a feature whose arithmetic depends on the machine."""
    precision = getattr(load(extractor.function), "precision", None)
    return [precision(**extractor.parameters)] if precision else []


def precisions(chunks: list[Outcome]) -> list[str]:
    return sorted({each for chunk in chunks for each in chunk.values.get("precisions", [])})


def describe_shard(
    files: list[File],
    extractors: list[Extractor],
    options: ReadOptions,
    target: Path,
    cache_folder: Path,
    use_cache: bool,
) -> list[Outcome]:
    """Write each extractor's rows, and the checksums of the files that they are of, in `target`."""
    by_name = {each.name: each for each in extractors}
    by_checksum = {file.checksum: file for file in files}
    shared = options, module_digest(__name__), installed_versions()
    folders = {each.name: cache_folder / each.name / digest(each, shared) for each in extractors}
    known = {n: _chunks(f, {*by_checksum}) if use_cache else {} for n, f in folders.items()}
    missing = {n: tuple(sorted({*by_checksum}.difference(*known[n].values()))) for n in known}

    @cache
    def extraction(images: tuple[str, ...]) -> Extraction:
        """Features that lack the same images share one decoding of them."""
        due = [each for each in extractors if missing[each.name] == images and each != DECODING]
        return Extraction(due, [by_checksum[each] for each in images], options)

    def new_chunk(name: str) -> Outcome:
        done = extraction(missing[name])
        if name == DECODING.name:
            rows = np.array([[each.pixels, each.detail] for each in done.decodings.values()])
            return Outcome.of({"images": list(done.decodings), "rows": rows})
        readable = [each for each in missing[name] if done.decodings[each].pixels]
        values = {"images": readable, "rows": done.matrix(name)}
        return Outcome.of(values | {"precisions": _precisions(by_name[name])})

    def all_rows(name: str) -> Outcome:
        new = [new_chunk(name)] if missing[name] else []
        with unwatched():
            for chunk in new:
                chunk.save(folders[name] / f"{digest(missing[name])}.npz")
            chunks = [*map(Outcome.load, known[name]), *new]
        rows = by_image(chunks)
        images = [each for each in by_checksum if each in rows]
        ids, found = [by_checksum[each].id for each in images], [rows[each] for each in images]
        matrix = np.array(found) if name == DECODING.name else as_matrix(found, ids)
        return Outcome.of(
            {"images": images, "rows": matrix, "precisions": precisions(chunks)}, *chunks
        )

    steps = [Step(f"feature {n}", target / f"{n}.npz", partial(all_rows, n)) for n in folders]
    run_steps(steps)
    return [step.outcome() for step in steps]


def by_image(chunks: list[Outcome]) -> dict[str, np.ndarray]:
    """Each row, by the checksum of its file."""
    if failures := [chunk.failure for chunk in chunks if chunk.failure]:
        raise InputError(failures[0])
    pairs = (zip(chunk.values["images"], chunk.values["rows"], strict=True) for chunk in chunks)
    return {image: row for each in pairs for image, row in each}


def read_shards(shards: list[Path], name: str) -> list[Outcome]:
    return [Outcome.load(shard / f"{name}.npz") for shard in shards]


def decoded_files(scan: Scan, shards: list[Path]) -> list[File]:
    """The scan's files, with what decoding them showed."""
    rows = by_image(read_shards(shards, DECODING.name))
    apply_decodings(scan.files, {image: Decoding(*row.tolist()) for image, row in rows.items()})
    return scan.files
