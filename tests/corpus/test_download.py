import hashlib

import pytest
from huggingface_hub import constants
from support.file_server import Reply, serve

from shotpick import ShotpickError
from shotpick.corpus.download import download

BODY = b'{"id": 0, "text": "Hello"}\n'
SHA256 = hashlib.sha256(BODY).hexdigest()


def test_a_download_reports_its_checksum(tmp_path):
    with serve({"f": BODY}) as server:
        assert download(f"{server.url}/f", tmp_path / "f") == {"sha256": SHA256}
    assert (tmp_path / "f").read_bytes() == BODY


@pytest.mark.parametrize(
    ("reply", "sha256", "message"),
    [
        (Reply(b"", 401), None, "401. Access is restricted. Accept the terms.*`path:`"),
        (Reply(b"", 403), None, "403. Access is restricted"),
        (Reply(b"\n<!DOCTYPE html><title>Log in</title>"), None, "a web page.*Accept the terms.*`path:`"),
        (Reply(b"", 404), None, "404"),
        (Reply(BODY[:9], claimed_length=len(BODY)), None, "IncompleteRead"),
        (Reply(BODY.upper()), SHA256, f"not {SHA256}"),
    ],
)
def test_a_failed_download_keeps_nothing(tmp_path, reply, sha256, message):
    with serve({"f": reply}) as server, pytest.raises(ShotpickError, match=message):
        download(f"{server.url}/f", tmp_path / "f", sha256)
    assert list(tmp_path.iterdir()) == []


def test_the_token_goes_to_the_hub_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    with serve({"f": BODY}) as hub, serve({"f": BODY}) as other:
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        for server in (hub, other):
            download(f"{server.url}/f", tmp_path / "f")
    assert hub.requests[0][1]["Authorization"] == "Bearer secret"
    assert "Authorization" not in other.requests[0][1]
