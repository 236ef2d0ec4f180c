"""Downloads that give up quickly. The caller checks what arrived."""

from pathlib import Path

from hscbench.errors import InputError


def is_url(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def download(url: str, file: Path, timeout_seconds: float) -> None:
    # Imported here, since planning imports this module and most runs download nothing.
    import pooch
    import requests

    try:
        pooch.HTTPDownloader(progressbar=True, timeout=timeout_seconds)(url, str(file), None)
    except requests.HTTPError as error:
        raise InputError(f"{url}: {str(error).partition(' for url')[0]}") from None
    except requests.exceptions.ChunkedEncodingError:
        raise InputError(f"{url}: the download was cut short") from None
    except requests.RequestException as error:
        stalled = "timed out" in str(error)
        reason = f"no answer for {timeout_seconds:g} s" if stalled else "it cannot be reached"
        raise InputError(f"{url}: {reason} ({type(error).__name__})") from None
