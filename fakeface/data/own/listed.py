"""Finds the tables that label a folder's files, and the file that each row means."""

import os
from collections import defaultdict
from pathlib import Path

from fakeface.data.messages import some
from fakeface.data.own.listing import Place
from fakeface.data.own.names import folded, split_in
from fakeface.data.own.sheet import SHEET_SUFFIXES, Row, read_sheet
from fakeface.errors import UserError


def require_sheet(file: Path) -> list[Row]:
    if not (rows := read_sheet(file)):
        raise UserError(
            f"{file} is not a CSV with rows under the headings `path` and `label`. "
            "Name its columns so, and save it as CSV."
        )
    return rows


def possible_sheets(place: Place, names: list[str]) -> list[Path]:
    files = (place.path / name for name in names if "/" not in name and place.labels == "auto")
    return [file for file in files if file.suffix.lower() in SHEET_SUFFIXES and file.is_file()]


def find_sheets(place: Place, names: list[str]) -> dict[Path, list[Row]]:
    """The table that was named, or else the one at the top of the folder, or one for each split."""
    if isinstance(place.labels, Path):
        return {place.labels: require_sheet(place.labels)}
    sheets = {file: rows for file in possible_sheets(place, names) if (rows := read_sheet(file))}
    if len(sheets) > 1 and not all(split_in(file.stem) for file in sheets):
        raise UserError(
            f"Several files list labels: {some(file.name for file in sheets)}. "
            "Choose one with --labels FILE, or none with --labels folders."
        )
    return sheets


def folder_of(sheet: Path) -> Path:
    """The folder to add for a table: its own, unless its files lie elsewhere."""
    paths = (os.path.abspath(sheet.parent / row.path) for row in require_sheet(sheet))  # noqa: PTH100
    parents = {Path(path).parent for path in paths if os.path.isfile(path)}  # noqa: PTH113
    inside = all(parent.is_relative_to(sheet.parent) for parent in parents)
    if parents and (not inside or Path.cwd().is_relative_to(sheet.parent)):
        return Path(os.path.commonpath(parents))
    return sheet.parent


class Finder:
    """Matches paths as people type them: in any case, from another machine, or with no suffix."""

    def __init__(self, folder: Path, names: list[str]) -> None:
        self._folder, self._names = os.path.realpath(folder), set(names)
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for name in names:
            self._whole[folded(name)].append(name)
            self._by_stem[_without_suffix(folded(name).rpartition("/")[2])].append(name)

    def find(self, row: Row, sheet: Path) -> str | None:
        beside = os.path.normpath(f"{sheet.parent}/{row.path}").removeprefix(f"{self._folder}/")
        path = os.path.normpath(row.path).removeprefix(f"{self._folder}/")
        if exact := [name for name in (beside, path) if name in self._names]:
            return exact[0]
        path = folded(path)
        parts = path.split("/")
        # Leading folders may go only if they cannot be the class, as `real` is in real/1.jpg.
        is_rooted = parts[0] in ("", "..", folded(Path(self._folder).name)) or ":" in parts[0]
        tails = ("/".join(parts[at:]) for at in range(len(parts) if is_rooted else 1))
        found = next((self._whole[tail] for tail in tails if tail in self._whole), None) or [
            name
            for stem in {parts[-1], _without_suffix(parts[-1])}
            for name in self._by_stem.get(stem, ())
            if any(
                f"/{n}".endswith(f"/{path}") for n in (folded(name), _without_suffix(folded(name)))
            )
        ]
        if len(found) > 1:  # 1.jpg in train.csv means train/1.jpg
            found = [n for n in found if row.split and row.split in map(split_in, n.split("/"))]
            if len(found) != 1:
                raise UserError(
                    f"{row.place}: several files are named {some([row.path])}. Give the whole path."
                )
        return found[0] if found else None


def _without_suffix(name: str) -> str:
    return name.rpartition(".")[0] or name
