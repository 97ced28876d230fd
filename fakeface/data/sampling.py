"""Seeded choices that depend on each thing's own name, so that adding one moves few others."""

import hashlib

import numpy as np
import pandas as pd

GOLDEN_RATIO = (5**0.5 - 1) / 2


def lots(names: pd.Series, seed: int, purpose: str) -> pd.Series:
    """A number in [0, 1) for each name."""
    digests = (hashlib.sha256(f"{purpose} {seed} {name}".encode()).digest() for name in names)
    return pd.Series([int.from_bytes(d[:6]) / 2**48 for d in digests], names.index, dtype=float)


def fill(sizes: pd.Series, quota: int) -> list[str]:
    """The groups, tried in order, whose sizes add up to `quota` or come close."""
    taken = []
    for group, size in sizes.items():
        if size <= quota:
            taken.append(group)
            quota -= size
    rest = sizes.drop(taken)
    if len(rest) and rest.min() < 2 * quota:
        taken.append(rest.idxmin())
    return taken


def thin(rows: pd.DataFrame, count: int, seed: int) -> pd.Index:
    """`count` of `rows`: equally many of each clip, spread over it; methods in proportion."""
    is_frame = rows["video"] != ""
    clip = rows["video"].where(is_frame, rows["path"])
    lot = lots(rows["video"].where(is_frame, rows["sha256"]), seed, "thin")
    # The frames with the lowest multiples of the golden ratio, modulo 1, lie evenly apart.
    place = (lot + clip.groupby(clip).cumcount() * GOLDEN_RATIO) % 1
    turn = place.groupby(clip).rank(method="first")
    peers = lot.groupby([turn, rows["method"]])
    within_turn = (peers.rank(method="first") - 0.5) / peers.transform("size")
    return rows.index[np.lexsort((lot, within_turn, turn))[:count]]
