import datetime
import hashlib
import random
import shutil
import socket
import ssl
import subprocess
import sys
from types import SimpleNamespace

import pytest
from conftest import ROOT
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from loopback import serving

from fakeface import download as downloads
from fakeface import resumable_download
from fakeface.cache import data_folder, user_cache
from fakeface.download import DownloadFailed, download, fetch_pinned
from fakeface.errors import UserError

CONTENT = random.Random(0).randbytes(2_000_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server(workspace, monkeypatch):
    with serving(monkeypatch) as server:
        server.files["/file"] = CONTENT
        yield server


def get(server):
    """With no check, so that only the transfer can make the file right."""
    target = user_cache() / "file"
    download(f"{server.url}/file", target, check=lambda path: None)
    return target.read_bytes()


def pinned(server, *paths):
    return fetch_pinned("a/file.bin", [server.url + p for p in paths], SHA256[:8], "the file")


@pytest.mark.parametrize("fault", ["cut", "stall"])
def test_a_broken_transfer_resumes(server, monkeypatch, fault):
    monkeypatch.setattr(downloads, "STALL_SECONDS", 1)
    server.faults["/file"] = [fault]
    assert get(server) == CONTENT
    assert server.headers_sent_for("/file")[-1]["Range"] not in (None, "bytes=0-")


def test_any_series_of_passing_faults_gives_the_file(server):
    chance = random.Random(1)
    for _ in range(15):
        server.faults["/file"] = chance.choices(["cut", "no ranges", 503, 429, 416], k=2)
        assert get(server) == CONTENT
        shutil.rmtree(user_cache())


def test_tries_that_get_further_do_not_use_up_the_retries(server):
    server.faults["/file"] = ["cut"] * 4
    assert get(server) == CONTENT


@pytest.mark.parametrize("content_later", [CONTENT, CONTENT[::-1]], ids=["same", "changed"])
def test_a_later_run_resumes_but_never_joins_two_versions(server, content_later):
    server.faults["/file"] = ["cut", 403]
    with pytest.raises(DownloadFailed, match="403"):
        get(server)
    assert not (user_cache() / "file").exists()
    server.files["/file"] = content_later
    assert get(server) == content_later
    assert server.headers_sent_for("/file")[-1]["Range"]


def test_a_run_stopped_during_the_check_downloads_nothing_again(server):
    def interrupt(path):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download(f"{server.url}/file", user_cache() / "file", check=interrupt)
    assert get(server) == CONTENT
    assert [h["Range"] for h in server.headers_sent_for("/file")] == [None, "bytes=2000000-"]


@pytest.mark.parametrize(
    ("fault", "tries"), [(404, 1), (503, 3), ((429, {"Retry-After": "3600"}), 1)]
)
def test_only_what_may_pass_is_retried(server, fault, tries):
    server.faults["/file"] = [fault] * 9
    with pytest.raises(DownloadFailed) as failure:
        get(server)
    assert len(server.log) == tries
    assert failure.value.__context__ is None  # it would quote the address


def test_retry_after_is_obeyed(server, monkeypatch):
    waits = []
    monkeypatch.setattr(resumable_download, "time", SimpleNamespace(sleep=waits.append))
    server.faults["/file"] = [(429, {"Retry-After": "7"})]
    assert get(server) == CONTENT
    assert waits == [7]


def test_a_file_too_large_for_the_disk_is_refused(server):
    server.faults["/file"] = [(200, {"Content-Length": 10**18})]
    with pytest.raises(UserError, match="FAKEFACE_CACHE"):
        get(server)


def test_an_unknown_certificate_is_refused(tmp_path, monkeypatch):
    key, name = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=127.0.0.1")
    dates = datetime.datetime(2020, 1, 1), datetime.datetime(2120, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(key, None)
    pem = serialization.Encoding.PEM
    (tmp_path / "pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + certificate.public_bytes(pem)
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "pem")
    with serving(monkeypatch, tls) as server, pytest.raises(DownloadFailed, match="certificate"):
        download(f"https://{server.host}/file", tmp_path / "file", check=lambda path: None)


def test_processes_that_want_one_file_download_it_once(server):
    server.faults["/file"] = ["cut"]  # the wait before the retry makes them overlap
    code = (
        "from fakeface.download import fetch_pinned;"
        f"fetch_pinned('file', ['{server.url}/file'], '{SHA256}', 'it')"
    )
    processes = [subprocess.Popen([sys.executable, "-c", code], cwd=ROOT) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert (user_cache() / "file").read_bytes() == CONTENT
    assert len(server.log) == 2


def test_a_pinned_file_comes_from_the_first_address_that_has_it_then_from_the_cache(server):
    server.files["/other"] = b"<html>"
    assert pinned(server, "/absent", "/other", "/file").read_bytes() == CONTENT
    assert pinned(server, "/absent") == user_cache() / "a/file.bin"


def test_a_pinned_file_that_cannot_be_had_says_what_to_put_where(server):
    server.files["/file"] = b"other"
    with pytest.raises(UserError, match=r"(?s)SHA-256.*a/file\.bin.*FAKEFACE_DATA"):
        pinned(server, "/file")
    assert not list(user_cache().rglob("file.bin*"))


def test_a_pinned_file_does_not_wait_for_a_server_that_is_not_there(server, capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/file"
        with pytest.raises(UserError, match="could not be reached"):
            fetch_pinned("file.bin", [url], SHA256, "the file")
    assert "trying again" not in capsys.readouterr().err


def test_the_data_folder_comes_first_and_is_checked(server, tmp_path, monkeypatch):
    own = tmp_path / "own/a/file.bin"
    monkeypatch.setenv("FAKEFACE_DATA", str(tmp_path / "own"))
    with pytest.raises(UserError, match="not a folder"):
        data_folder()
    own.parent.mkdir(parents=True)
    own.write_bytes(CONTENT)
    assert pinned(server, "/file") == own
    own.write_bytes(b"other")
    with pytest.raises(UserError, match="is not the file"):
        pinned(server, "/file")
    assert not server.log
