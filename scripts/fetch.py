"""Put a collection's photos in a folder, and write down where they came from."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from hscbench.datasets.listing import listing_digest, walk
from hscbench.datasets.sources import Source, fetch_own, fetch_wang
from hscbench.storage import whole, write_json


def _demo(kept: Path) -> Source:
    from hscbench.datasets.demo import cut_demo

    with whole(kept) as folder:
        cut_demo(folder)
    return Source("photos that ship inside scikit-image", str(kept))


def main(
    source: Path, kind: str, kept: str, options: dict[str, Any], state: dict[str, Any]
) -> None:
    fetch: Any = {"wang": fetch_wang, "demo": _demo, "own": fetch_own}[kind]
    found = fetch(Path(kept), **options)
    sizes = [Path(path).lstat().st_size for _, path in walk(Path(found.root))] if found.root else []
    size = {"images": len(sizes), "megabytes": sum(sizes) / 1e6}
    write_json(source, asdict(found) | size | state | {"kept": listing_digest(Path(kept))})
