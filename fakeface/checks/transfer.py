"""Scores another data set's test images, without those that the model has seen."""

from typing import Any

import pandas as pd

from fakeface.checks.detector import Detector
from fakeface.data.duplicates import copies_between
from fakeface.data.source import Source


def transfer(
    detector: Detector,
    home: Source,
    home_split: pd.DataFrame,
    other: Source,
    other_split: pd.DataFrame,
) -> dict[str, Any]:
    # Validation images count as seen: the calibrator was fitted on them.
    used = home_split["path"][home_split["split"] != "test"]
    rows = other_split[other_split["split"] == "test"]
    # At home the split has kept copies apart already, and look-alike frames are no copies.
    seen = (
        rows["path"].isin([]) if other is home else copies_between(home, used, other, rows["path"])
    )
    return detector.test(other, rows[~seen]) | {"seen_in_training": int(seen.sum())}
