"""What the benchmarks share.

A part is a module with a generator `rows()` of Rows, which runs in a process of its own, in the
project's root. Its docstring is its section of the page: a heading, then how it measures. `rows`
gets those of the command's options that it names, such as `smoke: bool = False` for tiny inputs.
"""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from fakeface.data.source import SPLITS
from fakeface.files import write_json, write_table

ROUNDS = 3


@dataclass(frozen=True)
class Row:
    """One comparison. Both figures are costs, so less is better; None shows as "not run"."""

    what: str
    input: str
    usual: str  # the usual way, in a few words
    usual_time: float | None
    our_time: float
    unit: str = "s"  # or "ms an image"
    note: str = ""


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def interleaved(
    contenders: dict[str, Callable[[], object]], rounds: int = ROUNDS, warm_up: bool = True
) -> dict[str, float]:
    """Median seconds. They take turns, so that a slow moment hits all."""
    times = [[seconds(work) for work in contenders.values()] for _ in range(warm_up + rounds)]
    medians = map(statistics.median, zip(*times[warm_up:], strict=True))
    return dict(zip(contenders, medians, strict=True))


def write_noise(folder: Path, counts: tuple[int, int, int], size: int) -> None:
    """A packed data set of random pixels: their values do not change the speed."""
    random, tables = np.random.default_rng(0), []
    for split, count in zip(SPLITS, counts, strict=True):
        np.save(
            folder / f"{split}.npy", random.integers(256, size=(count, size, size, 3), dtype="u1")
        )
        labels = np.resize(["real", "fake"], count)
        groups = [f"{split}{row}" for row in range(count)]
        tables.append(pd.DataFrame({"label": labels, "split": split, "group": groups}))
    write_table(folder / "images.csv", pd.concat(tables))
    write_json(folder / "info.json", {"preparation": {"size": size}})
