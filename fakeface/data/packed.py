"""Reads a packed data set: one array of images per split, and a row about each image."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fakeface.files import read_json, read_table


class Packed:
    def __init__(self, folder: Path) -> None:
        self.info: dict[str, Any] = read_json(folder / "info.json")
        self._table = read_table(folder / "images.csv")
        self._folder = folder

    def images(self, split: str) -> np.memmap:
        """uint8 RGB, N×S×S×3, read from disk as it is used."""
        return np.load(self._folder / f"{split}.npy", mmap_mode="r")

    def rows(self, split: str) -> pd.DataFrame:
        """In the order of `images`."""
        return self._table[self._table["split"] == split].reset_index(drop=True)

    def labels(self, split: str) -> np.ndarray:
        """1 for fake, 0 for real."""
        return (self.rows(split)["label"] == "fake").to_numpy(dtype=int)
