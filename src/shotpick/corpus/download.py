"""Fetching one file, checked, from the web or from a Python package index."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from shotpick.errors import ShotpickError
from shotpick.files import atomic, file_digest
from shotpick.progress import progress

PIP_SCHEME = "pip:"
TIMEOUT_SECONDS = 60
LOCAL_COPY = "Or get the file yourself, and name it under `path:` in the config."
GATED = (
    "Access is restricted. Accept the terms on the data set's page; on huggingface.co, "
    "then run `hf auth login` or set HF_TOKEN."
)


def download(url: str, output: Path, sha256: str | None = None, cure: str = LOCAL_COPY) -> dict[str, str]:
    """Fetch `url`, or the wheel `pip:NAME==VERSION`. Nothing is kept unless all of it is right."""
    with atomic(output) as scratch:
        try:
            if url.startswith(PIP_SCHEME):
                _fetch_wheel(url.removeprefix(PIP_SCHEME), scratch)
            else:
                _fetch(url, scratch)
        except ShotpickError as error:
            raise ShotpickError(f"Could not download {url}. {error} {cure}") from error
        verify(scratch, sha256, url)
    return {"sha256": sha256 or file_digest(output)}


def verify(path: Path, sha256: str | None, name: str) -> None:
    if sha256 and (found := file_digest(path)) != sha256.lower():
        raise ShotpickError(
            f"{name} has the sha256 {found}, not {sha256}. It is corrupt or another release: "
            "fetch it again, or correct `sha256:` in the config."
        )


def _fetch(url: str, output: Path) -> None:
    import requests

    try:
        with requests.get(url, headers=_headers(url), stream=True, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code in (401, 403):
                raise ShotpickError(f"The server answered {response.status_code}. {GATED}")
            response.raise_for_status()
            size = int(response.headers.get("Content-Length", 0)) or None
            with output.open("wb") as file, progress("Downloading", size) as advance:
                for block in response.iter_content(1 << 20):
                    advance(file.write(block))
    except requests.RequestException as error:
        raise ShotpickError(f"{error}. Try again.") from error
    with output.open("rb") as file:
        if file.read(1024).lstrip().lower().startswith((b"<!doctype html", b"<html")):
            raise ShotpickError(f"The server sent a web page, probably to log in or confirm. {GATED}")


def _headers(url: str) -> dict[str, str]:
    """The user's Hugging Face token goes to that hub only."""
    from huggingface_hub import constants, get_token

    headers = {"Accept-Encoding": "identity"}  # So that a .gz file arrives as it is.
    if urlsplit(url)[:2] == urlsplit(constants.ENDPOINT)[:2] and (token := get_token()):
        headers["Authorization"] = f"Bearer {token}"
    return headers


def _fetch_wheel(requirement: str, output: Path) -> None:
    with TemporaryDirectory(dir=output.parent) as folder:
        # A source package would run its own code to be unpacked; a wheel runs none.
        options = [
            "--quiet",
            "--no-deps",
            "--only-binary=:all:",
            "--ignore-requires-python",
            "--dest",
            folder,
        ]
        pip = subprocess.run(
            [sys.executable, "-m", "pip", "download", *options, "--", requirement],
            capture_output=True,
            text=True,
        )
        if pip.returncode:
            raise ShotpickError(f"pip said: {pip.stderr.strip().splitlines()[-1]}.")
        next(Path(folder).glob("*.whl")).replace(output)
