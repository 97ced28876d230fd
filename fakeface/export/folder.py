"""An export's folder, which appears whole or not at all."""

import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fakeface.disk import require_space
from fakeface.errors import UserError
from fakeface.inference.card import CARD, read_card, weights_file
from fakeface.quiet import native_logs_hidden


def export(model: Path, target: Path, formats: Collection[str]) -> str:
    """Says what it wrote, and what the caller of the exported model is left to do."""
    card = read_card(model)
    weights = weights_file(model)
    place = target.resolve()
    if place.exists() and (not place.is_dir() or place == Path.cwd() or any(place.iterdir())):
        raise UserError(f"{target} is in use, and an export overwrites nothing. Name a new folder.")
    # LiteRT's file is converted from a SavedModel, so there are two copies either way.
    require_space(place, 2 * weights.stat().st_size)
    place.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unfinished.", dir=place.parent) as scratch:
        unfinished = Path(scratch, "export")
        saved_model = (unfinished if "savedmodel" in formats else Path(scratch)) / "saved_model"
        unfinished.mkdir()
        shutil.copyfile(model / CARD, unfinished / CARD)
        with native_logs_hidden():
            from fakeface.export.formats import write_litert, write_saved_model

            write_saved_model(model, saved_model)
            if "litert" in formats:
                write_litert(saved_model, unfinished / "model.tflite")
        unfinished.rename(place)
    written = "".join(f"Wrote {target / file.name}\n" for file in sorted(place.iterdir()))
    return written + usage(card["data"]["preparation"])


def usage(preparation: dict[str, Any]) -> str:
    if preparation.get("align"):
        framing = "faces cut out and aligned by fakeface.data.preparation.prepare"
    elif (margin := preparation.get("face_margin")) is not None:
        framing = f"square face crops with a margin of {margin}"
    else:
        framing = "images framed like those that it was trained on"
    return (
        "In: `images`, uint8 RGB, N×H×W×3. Out: `fake_probability`, N.\n"
        f"It finds no faces: give it {framing}."
    )
