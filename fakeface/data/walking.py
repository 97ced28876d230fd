"""Lists what a user's folder holds."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from fakeface.data.images import is_clutter


def walk(
    folder: Path, on_error: Callable[[OSError], None] | None = None
) -> dict[str, os.DirEntry[str]]:
    """Everything but folders and clutter, by its path inside `folder`, in order.

    Links are followed, and a broken one is listed. A hidden folder is listed, but not entered.
    A folder that cannot be read raises, unless there is an `on_error` to tell.
    """

    def visit(path: str, prefix: str, above: set[str]) -> Iterator[tuple[str, os.DirEntry[str]]]:
        try:
            entries = list(os.scandir(path))
        except OSError as error:
            if on_error is None:
                raise
            on_error(error)
            return
        for entry in entries:
            if is_clutter(entry.name):
                continue
            if not is_folder(entry) or entry.name.startswith("."):
                yield prefix + entry.name, entry
            elif (target := os.path.realpath(entry)) not in above:
                yield from visit(entry.path, f"{prefix}{entry.name}/", above | {target})

    found = visit(str(folder), "", {os.path.realpath(folder)})
    return dict(sorted(found, key=lambda pair: pair[0]))


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself, or into a forbidden folder
        return False


def is_hidden(name: str) -> bool:
    return name.rpartition("/")[2].startswith(".")
