"""What the split did about copies, and whether anything still lies on two sides of it."""

from typing import Any

import pandas as pd

from fakeface.data.packed import Packed
from fakeface.data.source import SPLITS


def find_leaks(packed: Packed, split_summary: dict[str, Any]) -> dict[str, Any]:
    """Counts, and under `files` the paths behind them."""
    duplicates = split_summary["duplicates"]
    rows = pd.concat(packed.rows(split) for split in SPLITS)
    return {
        "identical_copies": duplicates["identical"],
        "near_copies": duplicates["near"],
        "copies_removed": len(duplicates["removed"]),
        "opposite_labels": len(duplicates["opposite_labels"]),
        "groups_across_splits": int((rows.groupby("group")["split"].nunique() > 1).sum()),
        "files": {name: duplicates[name] for name in ("copies", "removed", "opposite_labels")},
    }
