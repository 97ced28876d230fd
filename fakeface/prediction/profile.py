"""What a model's training images were like. A few dozen numbers, and no picture of anyone."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from fakeface.data.faces import Face
from fakeface.errors import UserError
from fakeface.files import read_json
from fakeface.prediction.traits import TRAITS, Limits
from fakeface.prediction.views import Rectangle

PROFILE = "profile.json"


class Span(NamedTuple):
    low: float
    typical: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


class Placement(NamedTuple):
    """Where the largest face sits, in shares of the picture's sides."""

    size: Span
    x: Span
    y: Span

    def holds(self, face: Face, rectangle: Rectangle) -> bool:
        return all(map(Span.holds, self, position(face, rectangle)))


class Frames(NamedTuple):
    """How frames were taken from videos."""

    every: int
    size: int


# For a model whose own is not known: it spans the sets that params.yaml lists.
PORTRAIT = Placement(Span(0.35, 0.67, 1.4), Span(0.2, 0.5, 0.8), Span(0.2, 0.56, 0.8))
SQUARE = Span(0.91, 1, 1.1)
USUAL_FRAMES = Frames(every=10, size=256)
ANY_PHOTO: Limits = {"log_resolution": (-1, 0), "log_colour": (-1, 4), "flatness": (0, 0.6)}


@dataclass(frozen=True)
class Profile:
    aspect: Span  # width over height
    width: float | None  # that most files had
    faces: Placement | None  # None unless nearly every image is known to show a face
    frames: Frames | None  # None unless every image is a video's frame
    limits: Limits
    note: str = ""  # what cannot be judged


def position(face: Face, rectangle: Rectangle) -> tuple[float, float, float]:
    """The figures that a Placement limits."""
    x, y, width, height = face.box
    left, top, across, down = rectangle
    size = math.sqrt(face.area / (across * down))
    return size, (x + width / 2 - left) / across, (y + height / 2 - top) / down


def identity(info: dict[str, Any]) -> dict[str, Any]:
    """What ties a profile to a card. `info` is a packed data set's."""
    return {name: info.get(name) for name in ("preparation", "counts", "test_fingerprint")}


def read_profile(folder: Path, card: dict[str, Any]) -> Profile:
    file = folder / PROFILE
    if not file.exists():
        return _assumed(card["data"], f"{folder} has no {PROFILE}")
    try:
        stored = read_json(file)
        if stored["data"] != identity(card["data"]):
            return _assumed(card["data"], f"{file} is of other data than the model")
        faces, frames, limits = stored["faces"], stored["frames"], stored["limits"]
        return Profile(
            _span(stored["aspect"]),
            stored["width"] and float(stored["width"]),
            faces and Placement(*(_span(faces[name]) for name in Placement._fields)),
            frames and Frames(*(int(frames[name]) for name in Frames._fields)),
            {name: (float(limits[name][0]), float(limits[name][1])) for name in TRAITS},
            ""
            if faces
            else "The training images are not known to show faces, so none is required.",
        )
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(f"{file} is damaged. Delete it, and run `dvc repro` again.") from error


def _span(values: list[float]) -> Span:
    return Span(*map(float, values))


def _assumed(info: dict[str, Any], cause: str) -> Profile:
    return Profile(
        SQUARE,
        None,
        None if "demo" in info["marks"] else PORTRAIT,
        None if info["preparation"]["face_margin"] is None else USUAL_FRAMES,
        ANY_PHOTO,
        f"{cause}, so square portraits are assumed, and blur, noise, compression and odd colours "
        "go unnoticed. `dvc repro` writes the file.",
    )
