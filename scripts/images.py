"""Fix the images and labels that every method will see, or refuse the collection."""

from pathlib import Path

from hscbench.datasets.files import File
from hscbench.datasets.info import describe_dataset, require_readable
from hscbench.jobs.job import job
from hscbench.planning.studies import Needs
from hscbench.support.storage import read_json, write_csv, write_json, write_text


@job
def main(
    collection: str,
    files: Path,
    skip_unreadable: bool,
    needs: Needs,
    images: Path,
    info: Path,
    content: Path,
) -> None:
    found = read_json(files, list[File])
    if not skip_unreadable:
        require_readable(found)
    dataset, usable = describe_dataset(found), [file for file in found if file.is_usable]
    needs.possible_studies(dataset)
    columns = {"id": [f.id for f in usable], "label": [f.label for f in usable]}
    held_out = {"held_out": [str(int(f.held_out)) for f in usable]}
    write_csv(images, columns | held_out if dataset.held_out else columns)
    write_json(info, dataset)
    write_text(content, dataset.content)
    print(f"{collection}: {dataset.found}")
