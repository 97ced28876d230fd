"""Counts the rows of a split table, by split and class."""

from collections.abc import Mapping

import pandas as pd

from fakeface.data.source import LABELS, SPLITS
from fakeface.errors import UserError

COLUMNS = ["path", "label", "group", "split", "video", "method", "sha256"]


def count_classes(table: pd.DataFrame) -> dict[str, dict[str, int]]:
    counts = table.groupby(["split", "label"]).size().to_dict()
    return {split: {label: counts.get((split, label), 0) for label in LABELS} for split in SPLITS}


def require_both_classes(name: str, table: pd.DataFrame, advice: str) -> None:
    empty = [
        f"no {label} images in {split}"
        for split, counts in count_classes(table).items()
        for label, count in counts.items()
        if not count
    ]
    if empty:
        raise UserError(f"'{name}' has {', '.join(empty)}. {advice}")


def describe(
    name: str, counts: Mapping[str, Mapping[str, int]], left_out: Mapping[str, int]
) -> str:
    splits = ", ".join(f"{split} {n['real']} + {n['fake']}" for split, n in counts.items())
    reasons = ", ".join(f"{reason.replace('_', ' ')}: {n}" for reason, n in left_out.items())
    return f"{name} (real + fake): {splits}" + (f"\n  Left out: {reasons}" if reasons else "")
