"""Prints results as a table, JSON lines or CSV, each as soon as it is known."""

import csv
import json
import sys
import textwrap
from dataclasses import asdict

from fakeface.prediction.results import Failure, Prediction
from fakeface.report.table import spreadsheet

TABLE_HEADER = "verdict  p(fake)  path"
INDENT = " " * TABLE_HEADER.index("path")
COLUMNS = ("path", "fake_probability", "verdict", "reason", "faces", "scores", "heat_map", "error")


def printable(text: str) -> str:
    """Spells out what a terminal would obey, or could not show."""
    escaped = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def print_json(result: Prediction | Failure) -> None:
    fields = {name: value for name, value in asdict(result).items() if value is not None}
    print(json.dumps(fields).replace("\x7f", "\\u007f"))  # the one control that JSON leaves raw


def print_csv_header() -> None:
    print(",".join(COLUMNS))


def print_csv(result: Prediction | Failure) -> None:
    cells = dict(vars(result))
    if isinstance(result, Prediction):
        cells["fake_probability"] = f"{result.fake_probability:.8f}"
        cells["faces"] = len(result.faces) or None
        cells["scores"] = " ".join(_moments(result))
    row = ["" if cells.get(name) is None else printable(str(cells[name])) for name in COLUMNS]
    csv.writer(sys.stdout, lineterminator="\n").writerow(map(spreadsheet, row))


def print_table_header() -> None:
    print(TABLE_HEADER)


def print_table(result: Prediction | Failure) -> None:
    if isinstance(result, Failure):
        print(printable(f"{'error':{len(INDENT)}}{result.path}  ({result.error})"))
        return
    lines = [_line(result.verdict, result.fake_probability, result.path, result.reason)]
    for face in result.faces if len(result.faces) > 1 else ():
        where = "face at {},{}, {}×{}".format(*face.box)
        lines.append(INDENT + _line(face.verdict, face.fake_probability, where, face.reason))
    if result.scores:
        over_time = "  ".join(_moments(result))
        lines += textwrap.wrap(over_time, 100, initial_indent=INDENT, subsequent_indent=INDENT)
    if result.heat_map:
        lines.append(f"{INDENT}heat map: {result.heat_map}")
    print("\n".join(map(printable, lines)))


def _line(verdict: str, probability: float, what: str, reason: str | None) -> str:
    return f"{verdict:9}{probability:<9.3f}{what}" + (f"  ({reason})" if reason else "")


def _moments(result: Prediction) -> list[str]:
    return [f"{at.seconds:.2f}s:{at.fake_probability:.2f}" for at in result.scores or ()]
