"""Split

The stage without Python's start. Nearly all of it is the search for copies, which the plain split
skips. The perceptual hash is imagehash's `phash` on every core, and joins only equal hashes.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.fft import dctn
from sklearn.model_selection import GroupShuffleSplit, train_test_split

from benchmarks.photos import LARGE, MANY, SMALL, TINY, compare_stage
from benchmarks.timing import Row
from stages import split


def plain(files: list[Path]) -> object:
    return train_test_split(files, test_size=0.2, stratify=[file.parent.name for file in files])


def perceptual_hash(file: Path) -> str:
    grey = Image.open(file).convert("L").resize((32, 32), Image.Resampling.LANCZOS)
    low = dctn(np.asarray(grey))[:8, :8]
    return np.packbits(low > np.median(low)).tobytes().hex()


def by_hash(files: list[Path]) -> object:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        groups = list(pool.map(perceptual_hash, files))
    return next(GroupShuffleSplit(1, test_size=0.2).split(files, groups=groups))


def rows(smoke: bool = False) -> Iterator[Row]:
    yield from compare_stage(
        "split",
        [split.main],
        {"perceptual hash, then `GroupShuffleSplit`": by_hash, "plain `train_test_split`": plain},
        [TINY] if smoke else [SMALL, MANY, LARGE],
    )
