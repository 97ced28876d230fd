"""Runs every probe on a packed data set."""

from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fakeface.audit.features import PIXEL_PROBES, encoding
from fakeface.audit.probes import Sample, majority_accuracy, run_probe
from fakeface.data.packed import Packed
from fakeface.data.parallel import map_in_order
from fakeface.data.source import SPLITS, Source

MAX_IMAGES = {"train": 8000, "val": 4000}  # bounds the time; every test image is scored


def sample_rows(packed: Packed, split: str) -> pd.DataFrame:
    """The rows that the audit reads, indexed by their place in the split's array."""
    rows = packed.rows(split)
    share = min(1, MAX_IMAGES.get(split, len(rows)) / len(rows))
    by_hash = rows.sort_values(["sha256", "path"]).groupby("label")
    return rows[(by_hash.cumcount() < share * by_hash["path"].transform("size")).sort_index()]


def find_shortcuts(packed: Packed, source: Source) -> dict[str, Any]:
    samples = [_measure(packed, source, split) for split in SPLITS]
    names = list(samples[0])

    def probe(name: str) -> dict[str, Any]:
        return run_probe(*(sample[name] for sample in samples))

    with threadpool_limits(1):  # a core for each probe, since trees are fitted on one
        shortcuts = dict(zip(names, map_in_order(probe, names, len(names), None), strict=True))
    return {
        "majority_accuracy": majority_accuracy(packed.rows("test")),
        "best": max(shortcuts, key=lambda name: shortcuts[name]["accuracy"]),
        "shortcuts": shortcuts,
    }


def _measure(packed: Packed, source: Source, split: str) -> dict[str, Sample]:
    """Every probe's features, from one pass over the images."""
    rows, images = sample_rows(packed, split), packed.images(split)

    def features_of(file: tuple[int, bytes]) -> list[np.ndarray]:
        index, content = file
        return [probe(images[index]) for probe in PIXEL_PROBES.values()] + [encoding(content)]

    files = zip(rows.index, source.contents(rows["path"]), strict=True)
    columns = zip(*map_in_order(features_of, files, len(rows), f"Probing {split}"), strict=True)
    return {
        name: Sample(np.array(features, np.float32), rows)
        for name, features in zip([*PIXEL_PROBES, "encoding"], columns, strict=True)
    }
