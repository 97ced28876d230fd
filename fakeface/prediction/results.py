"""What scoring a file gives. The fields are those of `fakeface predict --json`."""

from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["real", "fake", "unsure"]


@dataclass(frozen=True)
class FaceScore:
    box: tuple[int, ...]  # x, y, width, height, in the upright picture; a video's first sighting
    fake_probability: float
    verdict: Verdict
    reason: str | None


@dataclass(frozen=True)
class Moment:
    seconds: float
    frame: int
    fake_probability: float  # the highest among the frame's faces


@dataclass(frozen=True)
class Prediction:
    path: str
    fake_probability: float
    verdict: Verdict
    reason: str | None = None  # why it is unsure
    faces: list[FaceScore] = field(default_factory=list)
    scores: list[Moment] | None = None  # of a video
    heat_map: str | None = None


@dataclass(frozen=True)
class Failure:
    path: str
    error: str
