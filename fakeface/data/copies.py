"""A copy of a published set, read the same way from a folder or a zip archive."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fakeface.cache import data_folder
from fakeface.data.images import is_clutter
from fakeface.data.walking import walk
from fakeface.errors import UserError

# What zipfile raises on damaged, encrypted or oddly compressed content.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)


def find_copy(slug: str) -> Path | None:
    """The folder or zip under FAKEFACE_DATA that holds the Kaggle set `owner/name`."""
    folder = data_folder()
    if folder is None:
        return None
    name = slug.partition("/")[2]
    if folder.name == name:
        places = [folder / f"{name}.zip", folder]
    else:  # Kaggle's notebooks mount a set as `name` or as `datasets/owner/name`
        roots = (folder / name, folder / slug, folder / "datasets" / slug)
        places = [p for root in roots for p in (root / f"{name}.zip", root, Path(f"{root}.zip"))]
    return next((place for place in places if place.exists()), None)


class FolderCopy:
    def __init__(self, path: Path) -> None:
        self.path = path
        # What an unreadable folder hides is missed when the images are counted.
        self.names = list(walk(path, on_error=lambda _: None))

    def size(self, name: str) -> int:
        return (self.path / name).stat().st_size

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()


class ZipCopy:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path = path
        self._archive = archive
        # Some Windows tools write backslashes.
        self._members = {m.filename.replace("\\", "/"): m for m in archive.infolist()}
        self.names = [n for n in self._members if not n.endswith("/") and not is_clutter(n)]

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def read(self, name: str) -> bytes:
        with _naming_damage(self.path):
            return self._archive.read(self._members[name])


Copy = FolderCopy | ZipCopy


@contextmanager
def open_copy(path: Path) -> Iterator[Copy]:
    if path.is_dir():
        yield FolderCopy(path)
        return
    with _naming_damage(path):
        archive = zipfile.ZipFile(path)
    with archive:
        yield ZipCopy(path, archive)


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except ZIP_ERRORS as error:
        raise UserError(
            f"{path} is cut short or corrupt ({error}). Replace or delete it, then run again."
        ) from error
