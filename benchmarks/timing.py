"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from fakeface.data.source import SPLITS
from fakeface.files import write_json, write_table

ROUNDS = 3


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def interleaved(contenders: dict[str, Callable[[], object]]) -> dict[str, float]:
    """Median seconds. They take turns, so that a slow moment hits all; a first call warms up."""
    rounds = [[seconds(work) for work in contenders.values()] for _ in range(ROUNDS + 1)][1:]
    return dict(zip(contenders, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def write_noise(folder: Path, counts: tuple[int, int, int], size: int) -> None:
    """A packed data set of random pixels: their values do not change the speed."""
    random, tables = np.random.default_rng(0), []
    for split, count in zip(SPLITS, counts, strict=True):
        np.save(
            folder / f"{split}.npy", random.integers(256, size=(count, size, size, 3), dtype="u1")
        )
        tables.append(pd.DataFrame({"label": np.resize(["real", "fake"], count), "split": split}))
    write_table(folder / "images.csv", pd.concat(tables))
    write_json(folder / "info.json", {"preparation": {"size": size}})
