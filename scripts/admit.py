"""Account for every file, and fix the images and labels that every method will see."""

from hscbench.datasets.census import mark_copies, require_readable, take_census
from hscbench.datasets.labels import Labelling, give_labels
from hscbench.planning.ownership import replace_images
from hscbench.planning.paths import Folder
from hscbench.planning.store import decoded_files, drop_old_shards
from hscbench.support.storage import scratch_for, write_csv, write_json
from hscbench.support.tasks import Receipt


def main(folder: Folder, labelling: Labelling, skip_unreadable: bool, has_keywords: bool) -> None:
    files = decoded_files(folder)
    give_labels(files, labelling)
    mark_copies(files)
    write_csv(
        folder.audit, {key: [getattr(f, key) for f in files] for key in ("id", "status", "detail")}
    )
    if not skip_unreadable:
        require_readable(files)
    census, images = take_census(files), [file for file in files if file.is_usable]
    drop_old_shards(folder)
    with scratch_for(folder.images) as table:
        write_csv(table, {"id": [f.id for f in images], "label": [f.label for f in images]})
        current = [folder.audit, folder.keyword_labels] if has_keywords else [folder.audit]
        replace_images(folder, table, census.content, current)
    write_json(folder.files, files)
    write_json(folder.receipt("admit"), Receipt.of([folder.audit, folder.images, folder.files]))
    write_json(folder.census, census)
    print(f"{folder.name}: {census.found}")
