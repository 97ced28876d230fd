"""Deals a source's images into training, validation and test, whole groups at a time."""

from typing import Any, Literal

import pandas as pd
from pydantic import PositiveInt

from fakeface.data.duplicates import group_copies
from fakeface.data.sampling import fill, lots, thin
from fakeface.data.source import LABELS, SPLITS, Source
from fakeface.data.tally import COLUMNS, count_classes, require_both_classes
from fakeface.errors import UserError
from fakeface.params import Settings

VALIDATION_SHARE = 0.1  # of the training side, where a scheme names no validation split
HELD_OUT = {
    "70/10/20": {"test": 0.2, "val": 0.1},
    "80/20": {"test": 0.2, "val": 0.8 * VALIDATION_SHARE},
}


class PerClass(Settings):
    train: PositiveInt
    val: PositiveInt
    test: PositiveInt


class SplitSettings(Settings):
    scheme: Literal["70/10/20", "80/20", "official"]
    balance: bool = False
    per_class: PerClass | None = None
    leak_frames: bool = False


class SplitSeed(Settings):
    split_seed: int


def split_source(
    name: str, source: Source, settings: SplitSettings, seed: int
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The rows that are kept, each with its split, and a summary."""
    _check_source(name, source.manifest, settings)
    table = source.manifest.copy()
    # A lone photo draws its lot by content, so that renaming files changes nothing.
    table["key"] = table["group"].where(table["group"] != table["path"], table["sha256"])
    table["group"], duplicates = group_copies(source)
    table["key"] = table.groupby("group")["key"].transform("min")

    assigned = _assign(table, settings, seed)
    require_both_classes(
        name,
        assigned,
        f"The source has {len(table)} images in {table['group'].nunique()} groups, and a group "
        f"stays in one split. Add images, or change dataset.{name}.split.scheme.",
    )
    kept = _draw(name, assigned, settings, seed, "partial" in source.provenance.marks)
    removed = table["path"].drop(assigned.index)
    left_out = source.provenance.counts | {"copies_across_splits": len(removed)}
    return kept[COLUMNS], {
        "marks": source.provenance.marks + ["leaky_split"] * settings.leak_frames,
        "counts": count_classes(kept),
        "left_out": {reason: count for reason, count in left_out.items() if count},
        "not_drawn": len(assigned) - len(kept),
        "duplicates": duplicates | {"removed": removed.tolist()},
    }


def _check_source(name: str, manifest: pd.DataFrame, settings: SplitSettings) -> None:
    if settings.scheme == "official" and not (manifest["official_split"] == "test").any():
        raise UserError(
            f"'{name}' has no test split of its own. "
            f"Set dataset.{name}.split.scheme to {' or '.join(HELD_OUT)}."
        )
    if settings.leak_frames and (manifest["video"] == "").all():
        raise UserError(
            f"'{name}' has no video frames. Set dataset.{name}.split.leak_frames to false."
        )


def _assign(table: pd.DataFrame, settings: SplitSettings, seed: int) -> pd.DataFrame:
    official = table["official_split"].replace("", "train")
    if settings.leak_frames:
        table = table.assign(key=table["key"].where(table["video"] == "", table["path"]))
    if settings.scheme != "official":
        return table.assign(split=_deal(table, HELD_OUT[settings.scheme], seed))
    if settings.leak_frames:  # only the sizes of the official splits remain
        test, val = (official == "test").mean(), (official == "val").mean()
        shares = {"test": test, "val": val or (1 - test) * VALIDATION_SHARE}
        return table.assign(split=_deal(table, shares, seed))

    # Of a group that crosses the set's own splits, the side nearest to the test split stays.
    rank = official.map(SPLITS.index)
    table = table.assign(split=official)[rank == rank.groupby(table["key"]).transform("max")]
    if not (official == "val").any():
        training = table[table["split"] == "train"]
        table.loc[training.index, "split"] = _deal(training, {"val": VALIDATION_SHARE}, seed)
    return table


def _deal(table: pd.DataFrame, shares: dict[str, float], seed: int) -> pd.Series:
    """Each row's split: `shares` of each class are held out, and the rest is for training."""
    groups = pd.DataFrame({label: table["label"] == label for label in LABELS})
    groups = groups.groupby(table["key"]).sum()
    groups = groups.loc[lots(groups.index.to_series(), seed, "split").sort_values().index]
    sizes = groups.sum(axis=1)
    mixed = (groups > 0).all(axis=1)
    splits = pd.Series("train", groups.index)
    for split, share in shares.items():
        # Groups with both classes go first, so that the others can even out the counts.
        splits[fill(sizes[mixed & (splits == "train")], round(share * sizes[mixed].sum()))] = split
        for label in LABELS:
            counts = groups[label]
            free = (counts > 0) & (splits == "train")
            quota = round(share * counts.sum()) - counts[splits == split].sum()
            splits[fill(counts[free & ~mixed], quota)] = split
            if not counts[splits == split].any() and free.sum() > 1:
                splits[sizes[free].idxmin()] = split  # every group was larger than the quota
    return table["key"].map(splits)


def _draw(
    name: str, table: pd.DataFrame, settings: SplitSettings, seed: int, partial: bool
) -> pd.DataFrame:
    """Applies `per_class` and `balance`, to each split on its own."""
    available = count_classes(table)
    drawn = []
    for (split, label), rows in table.groupby(["split", "label"]):
        count = getattr(settings.per_class, split) if settings.per_class else len(rows)
        if count > len(rows) and not partial:
            raise UserError(
                f"dataset.{name}.split.per_class.{split} is {count}, but that split has only "
                f"{len(rows)} {label} images. Lower it."
            )
        if settings.balance:
            count = min(count, *available[split].values())
        drawn.extend(thin(rows, count, seed))
    return table.loc[sorted(drawn)]
