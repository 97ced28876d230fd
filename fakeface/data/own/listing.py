"""Where a user's files are, and a cheap sign of whether any has changed."""

import hashlib
import os
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import unquote_to_bytes

from pydantic import BeforeValidator, ConfigDict, PlainSerializer

from fakeface.data.walking import is_hidden, walk
from fakeface.errors import UserError
from fakeface.params import Settings


def _read_path(value: object) -> object:
    if not isinstance(value, str):
        return value
    if value.startswith("file://"):
        return os.fsdecode(unquote_to_bytes(value.removeprefix("file://")))
    return os.path.expanduser(value)  # noqa: PTH111 (Path's raises on an unknown user)


def spell_path(path: Path) -> str:
    """`dvc exp run -S` expands ${…} in any param, and no escape survives it. A URL does."""
    text = str(path)
    return path.absolute().as_uri() if "${" in text or not text.isprintable() else text


UserPath = Annotated[Path, BeforeValidator(_read_path), PlainSerializer(spell_path)]


class Place(Settings):
    """The part of a `folder` entry that says which files are read."""

    model_config = ConfigDict(extra="ignore")

    path: UserPath
    labels: Literal["auto", "folders"] | UserPath = "auto"


def fingerprint(place: Place) -> str:
    """Of the files' names, sizes and times. No file is opened."""
    if not place.path.is_dir():
        raise UserError(
            f"{place.path} is not a folder. If it has moved, correct its `path` under `folder` "
            "in params.yaml."
        )
    files: dict[str, os.DirEntry[str] | Path] = {**walk(place.path)}
    if isinstance(place.labels, Path):
        files["/labels"] = place.labels
    digest = hashlib.sha256()
    for name, file in files.items():
        digest.update(os.fsencode(name) + b"\0")
        if file.is_file() and not is_hidden(name):
            # Copying and unpacking can keep the time of modification, but not that of change.
            status = file.stat()
            digest.update(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}\0".encode())
    return digest.hexdigest()
