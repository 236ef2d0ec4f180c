"""Images in Parquet files, as the Hugging Face Hub keeps them: a column of each file's bytes."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from hscbench.datasets.folder_classes import split_in
from hscbench.datasets.images.signatures import IMAGE_SUFFIXES
from hscbench.errors import InputError, some
from hscbench.support.listing import is_hidden, walk

SUFFIX = ".parquet"
_LABEL_COLUMNS = ("label", "labels", "fine_label", "class")


def _schema(file: Path) -> Any:
    import pyarrow.parquet  # planning imports this module, and few runs have such files

    try:
        return pyarrow.parquet.read_schema(file)
    except pyarrow.ArrowException:
        raise InputError(f"{file} is damaged, or is no Parquet file") from None


def _image_columns(schema: Any) -> list[str]:
    return [column.name for column in schema if "bytes" in getattr(column.type, "names", ())]


def image_tables(place: Path) -> list[Path]:
    """The file, or those of a folder that holds no other images."""
    tables = []
    for name, path in walk(place) if place.is_dir() else [(place.name, str(place))]:
        if not is_hidden(name):
            if name.lower().endswith(IMAGE_SUFFIXES):
                return []
            tables += [Path(path)] * name.lower().endswith(SUFFIX)
    return [table for table in sorted(tables) if _image_columns(_schema(table))]


def _folder_name(label: object, class_names: list[str]) -> str:
    """The Hub numbers the classes, and gives −1 to an image without one."""
    if label is None or (class_names and label == -1):
        return ""
    if class_names and isinstance(label, int):
        name = class_names[label]
        label = name if class_names.count(name) == 1 else f"{name} {label}"
    return re.sub(r"[/\\\0]|^\.", "_", str(label))[:100] or "_"


def unpack_tables(tables: list[Path], folder: Path, label_column: str | None, most: int) -> None:
    """Into split/class/number. A table's split is in its name, or in that of its folder."""
    import pyarrow.parquet

    counts = Counter[str]()
    for table in tables:
        schema, split = _schema(table), split_in(table.stem) or split_in(table.parent.name)
        if len(images := _image_columns(schema)) > 1:
            raise InputError(f"{table} has several columns of images: {some(images)}")
        wanted = [label_column] if label_column else _LABEL_COLUMNS
        labels = [name for name in wanted if name in schema.names][:1]
        if label_column and not labels:
            raise InputError(f"{table} has no column {label_column}, but {some(schema.names, 20)}")
        about = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
        features = about.get("info", {}).get("features", {})
        names = features.get(labels[0], {}).get("names", []) if labels else []
        for batch in pyarrow.parquet.ParquetFile(table).iter_batches(256, columns=images + labels):
            for image, *label in (row.values() for row in batch.to_pylist()):
                if not (image and image["bytes"]):
                    raise InputError(f"{table} names its images, but does not hold them")
                if counts.total() == most:
                    raise InputError(f"{table.parent} holds more than max_files={most:,} images")
                place = folder.joinpath(split, *(_folder_name(each, names) for each in label))
                suffix = Path(image.get("path") or "").suffix.lower()
                place.mkdir(parents=True, exist_ok=True)
                name = f"{counts[split]:06}{suffix * (suffix in IMAGE_SUFFIXES)}"
                (place / name).write_bytes(image["bytes"])
                counts[split] += 1
