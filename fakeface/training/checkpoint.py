"""The state of an unfinished run, saved after each epoch."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import keras
import numpy as np

from fakeface.files import code_digest, replacing, sha256_of


@dataclass
class Progress:
    """What the finished epochs gave."""

    history: list[dict[str, Any]] = field(default_factory=list)  # a row an epoch, over all trials
    logits: dict[str, np.ndarray] = field(default_factory=dict)  # by "trial/epoch/split"


def fingerprint(settings: object, inputs: Iterable[Path]) -> str:
    """Differs whenever anything differs that could change the result."""
    code = code_digest(*(f"{part}/**/*.py" for part in ("data", "inference", "models", "training")))
    # An array of images follows from the files beside it, and may take minutes to read.
    files = [
        file.stat().st_mtime_ns if file.suffix == ".npy" else sha256_of(file) for file in inputs
    ]
    libraries = [version(name) for name in ("keras", "numpy", "openvino")]
    libraries.append(import_module(keras.backend.backend()).__version__)
    return hashlib.sha256(repr((settings, code, files, libraries)).encode()).hexdigest()[:20]


class Checkpoint:
    def __init__(self, parent: Path, fingerprint: str) -> None:
        self.folder = parent / fingerprint
        self._file = self.folder / "state.npz"
        for other in parent.glob("*"):
            if other != self.folder:
                print("Starting afresh: the unfinished run had other settings, code or data.")
                shutil.rmtree(other)

    def progress(self) -> Progress:
        if not self._file.exists():
            return Progress()
        with np.load(self._file) as saved:
            logits = {name: saved[name] for name in saved if "/" in name}
            return Progress(json.loads(saved["history"].item()), logits)

    def restore(self, variables: list[keras.Variable]) -> None:
        with np.load(self._file) as saved:
            for index, variable in enumerate(variables):
                variable.assign(saved[f"arr_{index}"])

    def save(self, progress: Progress, variables: list[keras.Variable]) -> None:
        values = [variable.numpy() for variable in variables]
        named: dict[str, Any] = {"history": json.dumps(progress.history), **progress.logits}
        with replacing(self._file) as unfinished:
            np.savez(unfinished, *values, **named)

    def remove(self) -> None:
        shutil.rmtree(self.folder.parent)
