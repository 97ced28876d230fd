"""Scores the test images again after each degradation, applied to the original file's pixels."""

from typing import Annotated, Any

import pandas as pd
from pydantic import Field
from tqdm import tqdm

from fakeface.checks.detector import Detector
from fakeface.data.degradations import DEGRADATIONS
from fakeface.data.source import Source
from fakeface.params import Settings


class Strengths(Settings):
    jpeg: list[Annotated[int, Field(ge=1, le=100)]] = Field(default=[])
    downscale: list[Annotated[float, Field(gt=0, lt=1)]] = Field(default=[])
    blur: list[Annotated[float, Field(gt=0, le=50)]] = Field(default=[])
    noise: list[Annotated[float, Field(gt=0, le=255)]] = Field(default=[])
    crop: list[Annotated[float, Field(gt=0, lt=0.5)]] = Field(default=[])
    shift: list[Annotated[float, Field(gt=0, lt=0.5)]] = Field(default=[])


def robustness(
    detector: Detector, source: Source, rows: pd.DataFrame, strengths: Strengths
) -> dict[str, Any]:
    def test(kind: str, strength: float) -> dict[str, Any]:
        figures = detector.test(source, rows, lambda image: DEGRADATIONS[kind](image, strength))
        return {"strength": strength} | figures

    degradations = {}
    for kind, values in tqdm(strengths.model_dump().items(), "Degrading", disable=None):
        if values:
            mildest_first = sorted(set(values), reverse=kind in ("jpeg", "downscale"))
            degradations[kind] = [test(kind, strength) for strength in mildest_first]
    return {"clean": detector.test(source, rows), "degradations": degradations}
