"""Vectors that were made elsewhere, in a file of arrays. Nothing in it is ever unpickled."""

import hashlib
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hscbench.datasets.files import File, as_id
from hscbench.datasets.labels import tidy
from hscbench.datasets.sources import Source, Store, Supply
from hscbench.errors import InputError, some
from hscbench.support.storage import file_sha256

# What each array or column may be called.
_NAMES = {
    "features": ("features", "feature", "embeddings", "embedding"),
    "labels": ("labels", "label"),
    "ids": ("ids", "id"),
    "splits": ("splits", "split"),
}
_WANTED = {name for names in _NAMES.values() for name in names}
_TENSOR_KINDS = {"F": "<f", "I": "<i", "U": "<u"}


@dataclass(frozen=True)
class Embeddings:
    features: np.ndarray
    ids: list[str] | None
    labels: list[str] | None
    splits: list[str] | None


def _numpy(path: Path) -> dict[str, np.ndarray | None]:
    loaded = np.load(path, allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return {"features": loaded}
    with loaded:
        return {name: loaded[name] if name in _WANTED else None for name in loaded}


def _safetensors(path: Path) -> dict[str, np.ndarray | None]:
    from safetensors import deserialize

    def array(dtype: str, shape: list[int], data: bytes) -> np.ndarray:
        if dtype == "BF16":  # the upper half of a float32, which NumPy has no type for
            return (np.frombuffer(data, "<u2").astype("<u4") << 16).view("<f4").reshape(shape)
        return np.frombuffer(data, f"{_TENSOR_KINDS[dtype[0]]}{int(dtype[1:]) // 8}").reshape(shape)

    tensors = deserialize(path.read_bytes())
    return {name: array(**tensor) if name in _WANTED else None for name, tensor in tensors}


def _parquet(path: Path) -> dict[str, np.ndarray | None]:
    import pyarrow.parquet

    def array(name: str) -> np.ndarray:
        column = pyarrow.parquet.read_table(path, columns=[name])[name].combine_chunks()
        if column.null_count:
            raise InputError(f"{path}: the column {name} has {column.null_count:,} empty cells")
        if not hasattr(column, "value_lengths"):
            return np.array(column.to_pylist())
        if len(lengths := np.unique(column.value_lengths())) > 1:
            raise InputError(f"{path}: the rows of {name} differ in length ({some(lengths)})")
        return column.flatten().to_numpy(zero_copy_only=False).reshape(len(column), -1)

    names = pyarrow.parquet.read_schema(path).names
    return {name: array(name) if name in _WANTED else None for name in names}


READERS = {".npz": _numpy, ".npy": _numpy, ".safetensors": _safetensors, ".parquet": _parquet}


def _arrays(path: Path) -> dict[str, np.ndarray | None]:
    """Those of other names are not read."""
    if not (read := READERS.get(suffix := path.suffix.lower())):
        raise InputError(f"{path} is not read as embeddings; save them as {some(READERS)}")
    try:
        return read(path)
    except InputError:
        raise
    except Exception as error:  # each library has its own
        if "Object arrays" in str(error):
            raise InputError(
                f"{path} holds Python objects, which are not safe to load. Save ids and labels "
                "with np.asarray(ids).astype(str), and rows of one length with astype(float)"
            ) from None
        raise InputError(f"{path} is damaged, or is no {suffix} file") from error


def _texts(path: Path, name: str, array: np.ndarray | None, count: int) -> list[str] | None:
    if array is None:
        return None
    if array.shape not in ((count,), (count, 1)):
        raise InputError(
            f"{path} has {count:,} rows of features, but {name} of shape {array.shape}"
        )
    if array.dtype.kind == "f":
        if len(bad := np.flatnonzero(array != np.trunc(np.nan_to_num(array)))):
            raise InputError(f"{path}: {name} must be text or whole numbers; see row {some(bad)}")
        array = array.astype(np.int64)
    values = array.ravel().tolist()
    texts = [os.fsdecode(each) if isinstance(each, bytes) else str(each) for each in values]
    if empty := [row for row, text in enumerate(texts) if not text.strip()]:
        raise InputError(f"{path}: {name} are empty in row {some(empty)}")
    return texts


def read_embeddings(path: Path) -> Embeddings:
    arrays, found = _arrays(path), {}
    for key, names in _NAMES.items():
        if len(present := [name for name in names if name in arrays]) > 1:
            raise InputError(f"{path} holds both {' and '.join(present)}; keep one")
        found[key] = arrays[present[0]] if present else None
    if (features := found.pop("features")) is None:
        raise InputError(
            f"{path} needs an array called 'features'; it has {some(arrays) or 'none'}"
        )
    if features.ndim < 1 or not features.size or features.dtype.kind not in "biuf":
        raise InputError(f"{path}: features must be a row of numbers for each image")
    if sum(side > 1 for side in features.shape[1:]) > 1:
        raise InputError(f"{path}: features have the shape {features.shape}; pool or flatten them")
    features = features.reshape(len(features), -1)
    features = np.ascontiguousarray(features, np.result_type(features.dtype, np.float32))
    if len(bad := np.flatnonzero(~np.isfinite(features).all(axis=1))):
        raise InputError(f"{path}: features hold NaN or infinity in row {some(bad)}")
    return Embeddings(features, **{n: _texts(path, n, a, len(features)) for n, a in found.items()})


def listing(path: Path) -> list[File]:
    """A row without an id is known by its number, from 0."""
    found = read_embeddings(path)
    blank, files = [""] * len(found.features), []
    for row, (label, split) in enumerate(
        zip(found.labels or blank, found.splits or blank, strict=True)
    ):
        content = hashlib.sha256(found.features[row]).hexdigest()[:24]
        name = as_id(found.ids[row]) if found.ids else str(row)
        files.append(File(name, pixels=content, label=tidy(label), row=row, split=split))
    count = Counter(file.id for file in files)
    if twice := [name for name, times in count.items() if times > 1]:
        raise InputError(f"{path} has more than one row with the id {some(twice)}")
    return files


def fetch(supply: Supply, store: Store) -> Source:
    """The file is read where it lies."""
    assert supply.place
    return Source(Path(supply.place).name, supply.place, file_sha256(Path(supply.place)))
