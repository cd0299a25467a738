"""One file over HTTP, with retries, and what to tell the user when a file cannot be had."""

from functools import cache
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import Retry

ATTEMPTS = 4
BACKOFF_SECONDS = 2
LONGEST_WAIT_SECONDS = 300
MIRROR_REMEDY = "set BALLOTBOOK_MIRROR to a folder or URL laid out as OWNER/REPO/COMMIT/PATH"


@cache
def _session() -> requests.Session:
    """One for all files, so that connections are kept. Retry honours a server's Retry-After."""
    retry = Retry(
        total=ATTEMPTS - 1,
        backoff_factor=BACKOFF_SECONDS,
        status_forcelist=(429, 500, 502, 503, 504),
        raise_on_status=False,
        retry_after_max=LONGEST_WAIT_SECONDS,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def get(url: str, copy: Path, attempts: int = ATTEMPTS) -> None:
    with _session().get(url, stream=True, timeout=60) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
        try:
            with copy.open("wb") as file, tqdm.wrapattr(file, "write", size, desc=copy.name) as out:
                for chunk in response.iter_content(2**16):
                    out.write(chunk)
        except requests.RequestException:  # Retry's care ends when the body begins.
            if attempts == 1:
                raise
            get(url, copy, attempts - 1)


def explain(error: Exception) -> str:
    response = getattr(error, "response", None)
    status = None if response is None else response.status_code
    if status == 404 or isinstance(error, FileNotFoundError):
        return f"the file is not there. Check its pin in data/sources.toml, or {MIRROR_REMEDY}"
    if status == 429:
        return f"the server is limiting requests. Try again in a few minutes, or {MIRROR_REMEDY}"
    if status:
        return f"the server answered {status}. Try again later, or {MIRROR_REMEDY}"
    if isinstance(error, requests.RequestException):
        return f"the connection failed or was cut short. Check the network, or {MIRROR_REMEDY}"
    if isinstance(error, ValueError):
        return (
            "the file does not match its pinned SHA-256, so it was discarded. "
            f"Try again, or {MIRROR_REMEDY} that holds the original"
        )
    return f"{error}. Check that the cache can be written, or set BALLOTBOOK_CACHE to a folder"
