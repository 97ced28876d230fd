"""Resize

The stage without Python's start: from JPEGs to one array of 224×224 images on disk. All sides use
antialiased bicubic interpolation.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.photos import LARGE, MANY, SMALL, TINY, compare_stage
from benchmarks.timing import Row
from stages import resize, split


def load(file: Path) -> np.ndarray:
    return np.asarray(Image.open(file).convert("RGB").resize((224, 224)))


def in_a_loop(files: list[Path]) -> None:
    np.save("images.npy", np.stack([load(file) for file in files]))


def in_threads(files: list[Path]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        np.save("images.npy", np.stack(list(pool.map(load, files))))


def rows(smoke: bool = False) -> Iterator[Row]:
    yield from compare_stage(
        "resize",
        [split.main, resize.main],
        {"Pillow in a loop": in_a_loop, "Pillow on every core": in_threads},
        [TINY] if smoke else [SMALL, MANY, LARGE],
    )
