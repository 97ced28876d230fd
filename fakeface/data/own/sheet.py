"""Reads a table of paths and labels as spreadsheets save it."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from fakeface.data.images import IMAGE_SUFFIXES
from fakeface.data.own.names import class_in, split_in, words
from fakeface.data.video.reading import VIDEO_SUFFIXES
from fakeface.errors import UserError

SHEET_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits
MAX_BYTES = 200 << 20  # over a million rows
HEAD = 50  # rows in which the table must begin
# Each column's headings, without spaces and punctuation, the preferred first.
HEADINGS = {
    "path": "path filepath imagepath imgpath videopath relativepath file filename image imagename "
    "img photo video videoname clip imageid imagesid name id",
    "label": "label labels class classname labelstr labelname category target isfake fake y",
    "group": "group groups groupid person personid subject subjectid identity scene sceneid",
    "split": "split subset set partition",
}


@dataclass(frozen=True)
class Row:
    place: str  # the file and line, for messages
    path: str
    label: str
    group: str = ""
    split: str = ""


def read_sheet(file: Path) -> list[Row] | None:
    """None if `file` holds no such table."""
    if file.stat().st_size > MAX_BYTES:
        raise UserError(f"{file} is over the limit of {MAX_BYTES >> 20} MB for a list of labels.")
    readings = from_bytes(file.read_bytes(), threshold=1, cp_isolation=ENCODINGS)
    # Not its `best`, which can take UTF-8 with a few Chinese words for Windows-1252.
    text = str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=""))
    for delimiter in ",;\t|":
        lines = _lines(file, text, delimiter)
        if found := _columns([cells for _, cells in lines[:HEAD]]):
            start, columns = found
            heading = lines[start - 1][1] if start else None
            return [_row(file, *line, columns) for line in lines[start:] if line[1] != heading]
    return None


def _lines(file: Path, text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, each with its number."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise UserError(f"{file}, line {reader.line_num}: {error}. Check its quotes.") from error
    return [(number, cells) for number, cells in rows if any(cells)]


def _columns(head: list[list[str]]) -> tuple[int, dict[str, int]] | None:
    """The first row of data, and where each column is."""
    for number, cells in enumerate(head):
        names = ["".join(words(cell)) for cell in cells]
        found = {
            column: places
            for column, headings in HEADINGS.items()
            if (places := [names.index(name) for name in headings.split() if name in names])
        }
        if {"path", "label"} <= found.keys():
            # Of `label` with 0 or 1 and `label_str` with real or fake, the second needs no option.
            first = dict(enumerate(head[number + 1])) if head[number + 1 :] else {}
            found["label"].sort(key=lambda place: not class_in(first.get(place, "")))
            return number + 1, {column: places[0] for column, places in found.items()}
        if len(cells) > 1 and Path(cells[0]).suffix.lower() in IMAGE_SUFFIXES | VIDEO_SUFFIXES:
            if number and len(list(filter(None, head[number - 1]))) > 1:
                return None  # headings, but of something else
            rest = ("split", "group") if split_in("".join(cells[2:3])) else ("group", "split")
            return number, {name: place for place, name in enumerate(("path", "label", *rest))}
    return None


def _row(file: Path, number: int, cells: list[str], columns: dict[str, int]) -> Row:
    place = f"{file.name}, line {number}"
    values = {name: "".join(cells[at : at + 1]) for name, at in columns.items()}
    for name in ("path", "label"):
        if not values[name]:
            raise UserError(f"{place} has no {name}. Fill it in, or remove the row.")
    if (split := values.get("split")) and not split_in(split):
        raise UserError(f"{place}: the split is {split!r}. Write train, val or test.")
    return Row(
        place,
        values["path"].replace("\\", "/"),
        values["label"],
        re.sub(r"^(\d+)[.,]0+$", r"\1", values.get("group", "")),
        split_in(split or file.stem),
    )
