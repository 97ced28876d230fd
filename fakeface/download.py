"""Files that are downloaded once, and kept only if they pass a check."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fakeface.cache import data_folder, user_cache
from fakeface.errors import UserError
from fakeface.files import sha256_of

if TYPE_CHECKING:
    import requests

STALL_SECONDS = 30.0
RETRY_WAITS = (1.0, 2.0, 4.0, 8.0)  # seconds; they start over whenever a try gets further
CACHE_ADVICE = "Free some space, or set FAKEFACE_CACHE to a folder on a larger disk."

# A function is called before every try, because a signed link expires.
Address = str | Callable[[], "requests.PreparedRequest"]


class Damaged(Exception):
    """What a `check` raises. The text completes "the file ...", as in "is not a zip archive"."""


class DownloadFailed(UserError):
    def __init__(self, name: str, reason: str, status: int | None = None) -> None:
        super().__init__(f"Could not download {name}: {reason}.")
        self.reason = reason
        self.status = status


def download(
    url: Address,
    target: Path,
    *,
    check: Callable[[Path], None],
    progress: bool = True,
    wait_for_server: bool = True,
) -> None:
    """Makes `target` exist, whole and checked. Safe to call from several processes at once."""
    if target.exists():
        return
    # Slow to import, and mostly the file is there.
    from fakeface.resumable_download import receive_file

    receive_file(url, target, check, progress, wait_for_server)


def fetch_pinned(name: str, urls: Sequence[str], sha256: str, what: str) -> Path:
    """The file `name` from FAKEFACE_DATA, the user cache or `urls`. `sha256` may be a prefix."""

    def is_pinned(path: Path) -> bool:
        return sha256_of(path).startswith(sha256)

    def check(path: Path) -> None:
        if not is_pinned(path):
            raise Damaged("does not have the expected SHA-256")

    folder = data_folder()
    cached = user_cache() / name
    for path in (folder / name, cached) if folder else (cached,):
        if path.is_file():
            if is_pinned(path):
                return path
            raise UserError(
                f"{path} is not {what}: its SHA-256 should start with {sha256[:16]}. "
                "Replace it, or delete it to have it downloaded."
            )
    failures = []
    for url in urls:
        try:
            # Offline, a command that can do without the file should not wait for it.
            download(url, cached, check=check, wait_for_server=False)
        except DownloadFailed as failure:
            failures.append(f"  {url}: {failure.reason}\n")
        else:
            return cached
    raise UserError(
        f"Could not download {what}.\n{''.join(failures)}"
        f"Try again, or get the file another way and save it as {cached}, "
        f"or as {name} in the folder that FAKEFACE_DATA names."
    )
