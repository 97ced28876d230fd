"""Passes the source that `fakeface add` has made to the pipeline, so that it is made only once."""

import hashlib
import shutil
from pathlib import Path

from fakeface.data.own.settings import OwnFolder
from fakeface.files import code_digest, write_text

KEY = "key"


def key_of(settings: OwnFolder, fingerprint: str, skip_unreadable: bool) -> str:
    """Stands for all that a source is made from: the files, the settings and the code."""
    code = code_digest("data/**/*.py")
    return hashlib.sha256(
        f"{settings!r} {fingerprint} {skip_unreadable} {code}".encode()
    ).hexdigest()


def offer(made: Path, key: str) -> None:
    write_text(made / KEY, key)


def take(made: Path, key: str, target: Path) -> bool:
    """Moves `made` to `target` if it is still right. Either way, it is gone afterwards."""
    is_current = (made / KEY).is_file() and (made / KEY).read_text() == key and not target.exists()
    if is_current:
        (made / KEY).unlink()
        made.rename(target)
    shutil.rmtree(made, ignore_errors=True)
    return is_current
