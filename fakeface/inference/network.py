"""A trained model's folder, ready to score. Its compiled graph is kept in the user's cache."""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from fakeface import hardware
from fakeface.cache import user_cache
from fakeface.errors import UserError
from fakeface.files import code_digest, replacing, sha256_of
from fakeface.inference.card import CARD, read_card, weights_file
from fakeface.inference.engine import VERSION, Engine

GRAPHS_KEPT = 16


class Network:
    def __init__(self, folder: Path) -> None:
        self.card = read_card(folder)
        narrow = self.card.get("precision") == "bfloat16" and hardware.cpu_has_bfloat16()
        self.precision = "bfloat16" if narrow else "float32"
        kept = user_cache() / "compiled" / fingerprint(folder)
        try:
            self._engine = Engine.from_bytes(kept.read_bytes(), self.precision)
        except (OSError, RuntimeError):
            self._engine = compiled(folder, self.precision)
            with suppress(OSError):  # without a cache, the next start is only slower
                keep(self._engine, kept)

    def logits(self, images: np.ndarray) -> np.ndarray:
        """From prepared uint8 images, N×S×S×3."""
        return self._engine.logits(images)


def fingerprint(folder: Path) -> str:
    code = code_digest("inference/*.py", "models/*.py")
    files = [sha256_of(file) for file in (weights_file(folder), folder / CARD)]
    machine = hardware.cpu_name(), hardware.cpu_facts().get("flags")
    return hashlib.sha256(repr((code, files, VERSION, machine)).encode()).hexdigest()[:32]


def compiled(folder: Path, precision: str) -> Engine:
    from fakeface.models.store import load_model  # first, because it keeps TensorFlow quiet

    from fakeface.inference.freezing import frozen  # isort: skip

    model = load_model(folder)
    try:
        return frozen(model, precision)
    except RuntimeError as error:
        raise UserError(
            f"OpenVINO cannot run the model in {folder}. Build it of other layers, or load it with "
            f"fakeface.models.store.load_model. OpenVINO says: {error}"
        ) from error


def keep(engine: Engine, file: Path) -> None:
    with replacing(file) as unfinished:
        unfinished.write_bytes(engine.to_bytes())
    newest_first = sorted(file.parent.iterdir(), key=lambda other: -other.stat().st_mtime)
    for old in newest_first[GRAPHS_KEPT:]:
        old.unlink()
