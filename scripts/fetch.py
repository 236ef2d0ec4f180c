"""Put a collection's photos in a folder, and write down where they came from."""

from pathlib import Path
from pkgutil import resolve_name

from hscbench.datasets.sources import Source, Store, Supply
from hscbench.planning.identity import identify, require_same_collection
from hscbench.planning.ownership import replace_photos
from hscbench.planning.paths import Folder
from hscbench.support.listing import listing_digest
from hscbench.support.storage import scratch_for, write_json
from hscbench.support.tasks import Receipt


def main(folder: Folder, function: str, supply: Supply) -> None:
    folder.work.mkdir(exist_ok=True)
    with scratch_for(folder.photos) as new:
        source: Source = resolve_name(function)(supply, Store(folder.photos, new, folder.work))
        if source.root:
            identity = identify(supply.place, Path(source.root))
            require_same_collection(folder, identity, Path(source.root))
            if source.root == str(new):
                replace_photos(folder, new)
                source.root = str(folder.photos)
            write_json(folder.identity, identity)
            source.state, source.files = listing_digest(Path(source.root)), identity.files
    write_json(folder.source, source)
    write_json(folder.receipt("fetch"), Receipt.of([folder.photos]))
