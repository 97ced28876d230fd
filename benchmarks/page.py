"""Runs one part, and puts its table in its section of the page."""

import inspect
import re
import sys
import time
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benchmarks.timing import Row
from fakeface import hardware
from fakeface.errors import UserError
from fakeface.files import replacing

PARTS = (
    "frames",
    "split",
    "resize",
    "audit",
    "lightffdnets",
    "baselines",
    "whole_runs",
    "inference",
    "predict",
    "no_op",
    "headline",
)
INTRODUCTION = """# Benchmarks

`python -m benchmarks [PART...]` writes this page, from the project's root; `--help` lists its
options. It replaces only the sections of the parts that it runs. Leave the machine idle meanwhile.

The sides take turns, and a figure is the median of a few rounds, unless its section says otherwise.
The ratio is the usual way's figure over ours, so above 1 we are ahead. Ratios move by a few tenths
between runs.

"""
HEADER = "| what | input | the usual way | its figure | ours | unit | ratio | note |\n"
ALIGNMENT = "|---|---|---|--:|--:|---|--:|---|\n"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def line(row: Row) -> str:
    usual, ratio = "not run", ""
    if row.usual_time is not None:
        usual, ratio = figure(row.usual_time), f"{figure(row.usual_time / row.our_time)}×"
    cells = row.what, row.input, row.usual, usual, figure(row.our_time), row.unit, ratio, row.note
    return f"| {' | '.join(cells)} |\n"


def save_section(page: Path, name: str, section: str) -> None:
    pieces = re.split(r"<!-- (\w+) -->\n", page.read_text("utf-8") if page.exists() else "")
    sections = dict(zip(pieces[1::2], pieces[2::2], strict=True)) | {name: section}
    texts = [f"<!-- {part} -->\n{sections[part].strip()}\n" for part in PARTS if part in sections]
    with replacing(page) as unfinished:
        unfinished.write_text(INTRODUCTION + "\n".join(texts), "utf-8")


def command(name: str, options: dict[str, Any]) -> str:
    words = ["python -m benchmarks", name]
    for option, value in options.items():
        words.append(f"--{option.replace('_', '-')}")
        if isinstance(value, list):
            words += value
        elif value is not True:
            words.append(value.name if isinstance(value, Path) else str(value))
    return " ".join(words)


def run_part(name: str, options: dict[str, Any], page: Path | None) -> None:
    started, part = time.perf_counter(), import_module(f"benchmarks.{name}")
    taken = {key: options[key] for key in inspect.signature(part.rows).parameters if key in options}
    heading, _, method = (inspect.getdoc(part) or name).partition("\n")
    machine = ", ".join([hardware.cpu_name(), *hardware.nvidia_cards()])
    bfloat16 = "with" if hardware.cpu_has_bfloat16() else "without"
    section = (
        f"## {heading.rstrip('.')}\n{method}\n\n`{command(name, taken)}` on {machine}, {bfloat16} "
        f"bfloat16; TensorFlow {version('tensorflow')}, Keras {version('keras')}.\n\n"
        f"{HEADER}{ALIGNMENT}"
    )
    print(f"\n{section}", end="", flush=True)
    table, ending = "", "\n**This part stopped early, so rows are missing.**\n"
    try:
        for row in part.rows(**taken):
            print(line(row), end="", flush=True)
            table += line(row)
        ending = ""
    except (UserError, OSError) as error:
        sys.exit(f"ERROR: {error}")
    finally:
        if page and table:
            save_section(page, name, section + table + ending)
    print(f"\n{name} took {time.perf_counter() - started:.0f} s.", flush=True)
