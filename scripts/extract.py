"""Decode one shard's images, once, and describe them by each feature that is out of date."""

from functools import cache, partial

from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.scan import Scan
from hscbench.features.extraction import Extraction
from hscbench.features.extractor import Extractor
from hscbench.planning.paths import Folder
from hscbench.planning.store import DECODING
from hscbench.support.storage import file_sha256, read_json, write_array, write_json
from hscbench.support.tasks import Task, run_tasks


def main(
    folder: Folder,
    shard: str,
    batch: str,
    extractors: list[Extractor],
    options: ReadOptions,
    audits: bool,
    with_model: bool,
    code: str,
) -> None:
    @cache
    def extraction() -> Extraction:
        scan = read_json(folder.scan, Scan)
        by_checksum = {file.checksum: file for file in reversed(scan.files) if file.is_usable}
        due = [each for each, task in zip(extractors, tasks, strict=False) if not task.is_done()]
        return Extraction(due, [by_checksum[each] for each in scan.shards[shard]], options)

    def write_vectors(name: str) -> str:
        write_array(folder.vectors(shard, name), extraction().matrix(name))
        return file_sha256(folder.vectors(shard, name))

    def write_decodings() -> None:
        write_json(folder.decodings(shard), extraction().decodings)

    tasks = [
        Task(
            f"feature {each.name}",
            folder.record("extract", shard, each.name),
            [folder.vectors(shard, each.name)],
            [each, options, code],
            partial(write_vectors, each.name),
            [folder.record("fetch_model", each.name)] if with_model else [],
        )
        for each in extractors
    ]
    if audits:
        record, products = folder.record("extract", shard, DECODING), [folder.decodings(shard)]
        tasks.append(Task("reading the images", record, products, [options, code], write_decodings))
    run_tasks(tasks, folder.receipt("extract", shard, batch))
