"""Receives the bytes of a download, resuming and retrying.

An address can be a secret (a private server, a signed link), and every network error quotes it.
So failures are described here in our own words, and are never chained to the original.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import requests
import urllib3
from filelock import FileLock, Timeout
from tqdm import tqdm

from fakeface import download
from fakeface.disk import require_space
from fakeface.download import CACHE_ADVICE, Address, Damaged, DownloadFailed

UNREACHABLE = "the server could not be reached"
LONGEST_RETRY_AFTER = 60
TRANSIENT_STATUSES = (408, 416, 429, 500, 502, 503, 504)


def receive_file(
    url: Address, target: Path, check: Callable[[Path], None], progress: bool, wait_for_server: bool
) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(timeout=1)
    except Timeout:
        tqdm.write(f"Waiting for another process that downloads {target.name}.", sys.stderr)
        lock.acquire()
    try:
        if not target.exists():
            _Transfer(url, target, progress).complete(check, wait_for_server)
    finally:
        lock.release()


class _Transfer:
    def __init__(self, url: Address, target: Path, progress: bool) -> None:
        self.url, self.target, self.progress = url, target, progress
        self.part = target.with_name(f"{target.name}.part")
        # The ETag or date of the file that `part` begins, so that two versions are never joined.
        self.version = target.with_name(f"{target.name}.version")

    def received(self) -> int:
        return self.part.stat().st_size if self.part.exists() else 0

    def discard(self) -> None:
        self.part.unlink(missing_ok=True)
        self.version.unlink(missing_ok=True)

    def complete(self, check: Callable[[Path], None], wait_for_server: bool) -> None:
        waits, furthest, damaged_before = iter(download.RETRY_WAITS), self.received(), False
        while True:
            status, asked_wait = None, 0
            try:
                self.receive()
                check(self.part)
            except Damaged as damage:
                self.discard()
                # Only one more try: a server that sends a bad file mostly sends it again.
                reason, transient = f"the file that arrived {damage}", not damaged_before
                damaged_before = True
            except requests.HTTPError as error:
                assert error.response is not None
                status, asked_wait = error.response.status_code, _retry_after(error.response)
                reason = f"the server answered {status}"
                transient = status in TRANSIENT_STATUSES and asked_wait <= LONGEST_RETRY_AFTER
            # A malformed address or redirect escapes requests as one of the last two.
            except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
                reason, transient = _describe(error)
                if reason == UNREACHABLE and not (wait_for_server or furthest):
                    transient = False
            else:
                self.part.replace(self.target)
                self.discard()
                return
            if self.received() > furthest:
                waits, furthest = iter(download.RETRY_WAITS), self.received()
            wait = next(waits, None)
            if wait is None or not transient:
                raise DownloadFailed(self.target.name, reason, status)
            wait = max(wait, asked_wait)
            tqdm.write(f"{self.target.name}: {reason}; trying again in {wait:g} s.", sys.stderr)
            time.sleep(wait)

    def request_from(self, start: int) -> requests.Response:
        headers = {"Accept-Encoding": "identity"}  # a range counts the file's own bytes
        if start:
            headers["Range"] = f"bytes={start}-"
            if self.version.exists() and (version := self.version.read_text("utf-8")):
                headers["If-Range"] = version
        if isinstance(self.url, str):
            return requests.get(
                self.url, headers=headers, stream=True, timeout=download.STALL_SECONDS
            )
        first = self.url()
        return requests.request(
            str(first.method),
            str(first.url),
            headers={**first.headers, **headers},
            data=first.body,
            stream=True,
            timeout=download.STALL_SECONDS,
        )

    def receive(self) -> None:
        start = self.received()
        with self.request_from(start) as response:
            span = response.headers.get("Content-Range", "")
            if response.status_code == 416:
                if start and span == f"bytes */{start}":  # all had arrived
                    return
                self.discard()
            response.raise_for_status()
            if response.status_code != 206:
                start = 0
                self.discard()
                self.version.write_text(_version_of(response), "utf-8")
            elif not span.startswith(f"bytes {start}-"):
                raise Damaged("went on from the wrong place")
            length = int(response.headers.get("Content-Length", 0))
            require_space(self.target, length, CACHE_ADVICE)
            with (
                self.part.open("ab") as file,
                tqdm(
                    desc=self.target.name,
                    initial=start,
                    total=start + length if length else None,
                    unit="B",
                    unit_scale=True,
                    disable=not self.progress,
                ) as bar,
            ):
                for chunk in response.iter_content(1 << 16):
                    bar.update(file.write(chunk))


def _version_of(response: requests.Response) -> str:
    tag = response.headers.get("ETag", "")
    is_strong = tag and not tag.startswith("W/")  # If-Range takes no weak tag
    return tag if is_strong else response.headers.get("Last-Modified", "")


def _retry_after(response: requests.Response) -> int:
    seconds = response.headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 0


def _describe(error: Exception) -> tuple[str, bool]:
    """What went wrong, and whether another try may help."""
    text = str(error).lower()
    if isinstance(error, requests.exceptions.SSLError) and "certificate" in text:
        return "the server's certificate could not be verified", False
    if isinstance(error, requests.ConnectTimeout):
        return UNREACHABLE, True
    if isinstance(error, requests.Timeout) or "read timed out" in text:
        return f"the server sent nothing for {download.STALL_SECONDS:g} s", True
    if isinstance(error, requests.exceptions.ChunkedEncodingError) or "aborted" in text:
        return "the connection was cut", True
    if isinstance(error, requests.ConnectionError):
        return UNREACHABLE, True
    return "the address, or the server's answer to it, is not valid", False
