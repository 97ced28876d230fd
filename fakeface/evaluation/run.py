"""Reads what one training run left behind, and checks that it belongs to the data set."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fakeface.data.packed import Packed
from fakeface.errors import UserError
from fakeface.files import read_json

SCORED_SPLITS = ("val", "test")


class Run:
    def __init__(self, run_folder: Path, model_folder: Path, packed: Packed) -> None:
        self.card: dict[str, Any] = read_json(model_folder / "card.json")
        self.timing: dict[str, Any] = read_json(run_folder / "timing.json")
        if self.card["data"]["test_fingerprint"] != packed.info["test_fingerprint"]:
            raise UserError(f"{model_folder} was scored on another test set. Run `dvc repro`.")
        history = pd.read_csv(run_folder / "history.csv")
        self.mean_history = history.drop(columns="trial").groupby("epoch").mean(skipna=False)
        self.rows = {split: packed.rows(split) for split in SCORED_SPLITS}
        self.labels = {split: packed.labels(split) for split in SCORED_SPLITS}

        self._path = run_folder / "scores.csv"
        self._scores = pd.read_csv(self._path).sort_values(["trial", "row"])
        self.epochs: list[int] = sorted(self._scores["epoch"].unique().tolist())
        if not np.isfinite(self._scores[["logit", "probability"]]).all(axis=None):
            raise UserError(
                f"{self._path} holds scores that are not finite, so training diverged. Lower "
                f"model.{self.card['model']}.learning_rate, or set precision to float32."
            )

    def scores(self, column: str, split: str, epoch: int) -> np.ndarray:
        """`logit` or `probability`, as trials × images."""
        chosen = self._scores[(self._scores["split"] == split) & (self._scores["epoch"] == epoch)]
        trials, images = self.card["trials"], len(self.rows[split])
        if not np.array_equal(chosen["row"], np.tile(np.arange(images), trials)):
            raise UserError(
                f"{self._path} does not score each of the {images} {split} images once per trial "
                f"at epoch {epoch}. Run `dvc repro`."
            )
        return chosen[column].to_numpy(dtype=float).reshape(trials, images)
