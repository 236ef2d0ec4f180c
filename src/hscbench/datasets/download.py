"""Downloads that give up quickly. The caller checks what arrived."""

import gzip
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from hscbench.errors import InputError
from hscbench.support.storage import file_sha256, whole


def is_url(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def public_name(place: str) -> str:
    """A path or URL as it may be shared: without folders, passwords or tokens."""
    if not is_url(place):
        return Path(place).name
    url = urlsplit(place)
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"


def download(url: str, file: Path, timeout_seconds: float, sha256: str | None = None) -> None:
    # Imported here, since planning imports this module and most runs download nothing.
    import requests
    import urllib3
    from tqdm import tqdm

    name, as_stored = public_name(url), {"Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=as_stored, stream=True, timeout=timeout_seconds) as response:
            if not response.ok:
                raise InputError(f"{name}: {response.status_code} {response.reason}")
            size = int(response.headers.get("Content-Length", 0)) or None
            with (
                file.open("wb") as target,
                tqdm.wrapattr(target, "write", size, desc="download", disable=None) as counted,
            ):
                shutil.copyfileobj(response.raw, counted)
    except urllib3.exceptions.ProtocolError:
        raise InputError(f"{name}: the download was cut short") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        stalled = "timed out" in str(error)
        reason = f"no answer for {timeout_seconds:g} s" if stalled else "it cannot be reached"
        raise InputError(f"{name}: {reason} ({type(error).__name__})") from None
    # Some servers say this of a .tar.gz as it is, and others have compressed what they hold.
    if "gzip" in response.headers.get("Content-Encoding", "") and file_sha256(file) != sha256:
        with (
            suppress(gzip.BadGzipFile, EOFError, zlib.error),
            whole(file) as plain,
            gzip.open(file) as source,
            plain.open("wb") as target,
        ):
            shutil.copyfileobj(source, target)
