"""Lists what a user's folder holds."""

import os
from collections.abc import Iterator
from pathlib import Path

from fakeface.data.images import is_clutter


def walk(folder: Path) -> dict[str, os.DirEntry[str]]:
    """Everything but folders and clutter, by its path inside `folder`, in order.

    Links are followed, and a broken one is listed. A hidden folder is listed, but not entered.
    """

    def visit(path: str, prefix: str, above: set[str]) -> Iterator[tuple[str, os.DirEntry[str]]]:
        with os.scandir(path) as entries:
            for entry in entries:
                if is_clutter(entry.name):
                    continue
                if not entry.is_dir() or entry.name.startswith("."):
                    yield prefix + entry.name, entry
                elif (target := os.path.realpath(entry)) not in above:
                    yield from visit(entry.path, f"{prefix}{entry.name}/", above | {target})

    found = visit(str(folder), "", {os.path.realpath(folder)})
    return dict(sorted(found, key=lambda pair: pair[0]))


def is_hidden(name: str) -> bool:
    return name.rpartition("/")[2].startswith(".")
