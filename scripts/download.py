"""Put a collection's photos in a folder, and write down where they came from."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from hscbench.datasets.sources import Source, Store, Supply
from hscbench.jobs.job import job
from hscbench.jobs.unpacked import replace_photos
from hscbench.planning.identity import identify, require_same_collection
from hscbench.planning.ownership import Ledger, Written, checksum
from hscbench.planning.paths import Folder
from hscbench.support.storage import scratch_for, write_json


@dataclass
class Settings:
    function: str
    supply: Supply


@job
def main(folder: Folder, settings: Settings, source: Path) -> None:
    with scratch_for(folder.photos) as new:
        store = Store(folder.photos, new, folder.work)
        found: Source = resolve_name(settings.function)(settings.supply, store)
        if found.root:
            identity = identify(settings.supply.place, Path(found.root))
            require_same_collection(folder, identity, Path(found.root))
            if found.root == str(new):
                replace_photos(folder, new)
                found.root = str(folder.photos)
            write_json(folder.identity, identity)
    if found.root == str(folder.photos):
        Ledger(folder).record(folder.photos, Written(checksum(folder.photos), "download"))
    write_json(source, found)
