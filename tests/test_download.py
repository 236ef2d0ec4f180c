"""Wang and other downloads, from a server on loopback."""

import gzip
import hashlib
import io
import shutil
import tarfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hscbench.datasets import wang
from hscbench.datasets.sources import Store, Supply, fetch_own
from hscbench.errors import InputError

PHOTOS = {f"{number}.jpg": f"photo {number}".encode() for number in range(1000)}


def tar_of(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as tar:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


GOOD = tar_of(
    {f"repo/images/{name}": content for name, content in PHOTOS.items()}
    | {"repo/queries/5.jpg": b"another photo", "repo/setup.py": b"not to be unpacked"}
)
BODIES = {"/page": b"<html>Moved</html>", "/other": tar_of(PHOTOS | {"7.jpg": b"changed"})}
BODIES["/compressed"] = gzip.compress(GOOD)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = BODIES.get(self.path, GOOD)
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(body)))
        if self.path in ("/labelled", "/compressed"):
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(body[: 500 if self.path in ("/short", "/stall") else None])
        self.wfile.flush()
        time.sleep(1.5 * (self.path == "/stall"))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(wang, "SHA256", hashlib.sha256(b"".join(PHOTOS.values())).hexdigest())
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        httpd.shutdown()


def fetched(function, kept, supply):
    """As the fetch job does it."""
    new = kept.with_name("new")
    source = function(supply, Store(kept, new, kept.parent))
    if source.root == str(new):
        shutil.rmtree(kept, ignore_errors=True)
        new.replace(kept)
    return source


def fetch_wang(kept, local, urls, timeout_seconds):
    return fetched(wang.fetch, kept, Supply(local, urls=urls, timeout_seconds=timeout_seconds))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_bad_sources_are_passed_over_with_a_reason(server, tmp_path):
    reasons = {"gone": "404", "page": "archive", "short": "cut short", "stall": "no answer"}
    reasons["other"] = "SHA-256"
    urls = [f"{server}/{path}" for path in (*reasons, "good")]
    source = fetch_wang(tmp_path / "photos", None, urls, 0.5)
    assert source.origin == urls[-1]
    for url, reason, failure in zip(urls[:-1], reasons.values(), source.failures, strict=True):
        assert url in failure and reason in failure
    assert contents(tmp_path / "photos") == PHOTOS
    assert [path.name for path in tmp_path.iterdir()] == ["photos"]


def test_without_a_source_there_are_no_photos(server, tmp_path):
    assert fetch_wang(tmp_path / "photos", None, [f"{server}/page"], 1).root is None
    assert not list(tmp_path.iterdir())


def test_kept_photos_come_first_while_they_are_whole(server, tmp_path):
    fetch_wang(tmp_path / "photos", None, [f"{server}/good"], 1)
    assert fetch_wang(tmp_path / "photos", None, [], 1).root
    (tmp_path / "photos/3.jpg").write_bytes(b"spoilt")
    assert fetch_wang(tmp_path / "photos", None, [], 1).root is None


def test_a_local_copy_is_checked_even_when_photos_are_kept(server, tmp_path):
    for name, content in PHOTOS.items():
        (folder := tmp_path / "copy" / wang.CLASSES[int(name[:-4]) // 100]).mkdir(
            parents=True, exist_ok=True
        )
        (folder / name).write_bytes(content)
    fetch_wang(tmp_path / "photos", str(tmp_path / "copy"), [], 1)
    assert contents(tmp_path / "photos") == PHOTOS
    (tmp_path / "copy/beach/100.jpg").unlink()
    with pytest.raises(InputError, match="holds 999 of"):
        fetch_wang(tmp_path / "photos", str(tmp_path / "copy"), [], 1)


def test_the_class_comes_from_the_number():
    found = [wang.listing(None)[number].label for number in (2, 99, 100, 999)]
    assert found == ["africa", "africa", "beach", "food"]


def test_a_collection_from_a_url_needs_its_checksum_and_is_fetched_once(server, tmp_path):
    def fetch(sha256, offline):
        return fetched(
            fetch_own, tmp_path / "photos", Supply(f"{server}/good?token=x", sha256, [], offline)
        )

    right = hashlib.sha256(GOOD).hexdigest()
    with pytest.raises(InputError, match=f"has the SHA-256 {right}"):
        fetch("0" * 64, offline=False)
    with pytest.raises(InputError, match="offline"):
        fetch(right, offline=True)
    assert fetch(right, offline=False) == fetch(right, offline=True)
    assert fetch(right, offline=True).origin == f"{server}/good"
    assert contents(tmp_path / "photos/repo/images") == PHOTOS


@pytest.mark.parametrize("path", ["labelled", "compressed"])
def test_an_archive_served_with_a_content_encoding_has_its_checksum(server, tmp_path, path):
    supply = Supply(f"{server}/{path}", hashlib.sha256(GOOD).hexdigest())
    fetched(fetch_own, tmp_path / "photos", supply)
    assert contents(tmp_path / "photos/repo/images") == PHOTOS
