"""Splits a new source as the pipeline will, and prints the outcome."""

from collections import Counter
from functools import partial

import pandas as pd

from fakeface.data.faces import yunet_file
from fakeface.data.images import decode
from fakeface.data.messages import some
from fakeface.data.parallel import map_in_order
from fakeface.data.preparation import NoFace, Preparation, prepare
from fakeface.data.source import SPLITS, Source
from fakeface.data.splits import SplitSettings, split_source
from fakeface.data.tally import count_classes, require_both_classes
from fakeface.errors import UserError

SHOWN_GROUPS = 30
REGROUP = "If a group holds more than one person or scene, pass --group-by PATTERN or none."


def preview(
    name: str,
    source: Source,
    split: SplitSettings,
    preparation: Preparation,
    seed: int,
    grouped_by: list[str],
) -> None:
    try:
        table, summary = split_source(name, source, split, seed)
    except UserError as error:
        if not grouped_by:
            raise
        _print_groups(source.manifest.assign(split=source.manifest["official_split"]), grouped_by)
        raise UserError(f"{error}\n{REGROUP}") from error
    _print_groups(table, grouped_by or ["content"])

    left_out = Counter(summary["left_out"])
    if removed := summary["duplicates"]["removed"]:
        print(f"Left out, as their group also lies in a held-out split: {some(removed)}")
    if conflicts := summary["duplicates"]["opposite_labels"]:
        print(f"Nearly the same picture, but real and fake: {some(map(' = '.join, conflicts))}")
    if preparation.align and (faceless := _faceless(source, table, preparation)):
        print(f"Left out by `resize`, as no face is found: {some(faceless)}")
        table, left_out["images_without_face"] = table[~table["path"].isin(faceless)], len(faceless)
        require_both_classes(name, table, "Add images that show a face, or pass --whole.")

    print(f"\n{'images':<8}{'real':>9}{'fake':>9}{'groups':>9}")
    counts, groups = count_classes(table), table.groupby("split")["group"].nunique()
    for part in SPLITS:
        print(f"{part:<8}{counts[part]['real']:>9}{counts[part]['fake']:>9}{groups[part]:>9}")
    left_out["not_drawn_for_balance"] = summary["not_drawn"]
    if reasons := [f"{why.replace('_', ' ')}: {count}" for why, count in left_out.items() if count]:
        print(f"Left out: {', '.join(reasons)}")


def _print_groups(table: pd.DataFrame, grouped_by: list[str]) -> None:
    files = table.assign(file=table["video"].where(table["video"] != "", table["path"]))
    files = files.drop_duplicates("file")
    sizes = files["group"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    joined = sizes[sizes > 1]
    if joined.empty:
        print("\nNo two files share a group. If one person is in several, pass --group-by.")
        return
    print(
        f"\nGroups, by {' and '.join(grouped_by)}: {len(joined):,} of several files, "
        f"and {len(sizes) - len(joined):,} single files. No group crosses a split."
    )
    for group in joined.index[:SHOWN_GROUPS]:
        rows = files[files["group"] == group]
        splits = "".join(f", {split}" for split in rows["split"].unique() if split)
        # Both classes in turn, so that a fake is shown beside its original.
        turn = rows.groupby("label").cumcount().sort_values(kind="stable").index
        print(f"  {group} ({len(rows):,} files{splits}): {some(rows['file'][turn])}")
    if len(joined) > SHOWN_GROUPS:
        print(f"  and {len(joined) - SHOWN_GROUPS:,} more, which data/splits/ will list")


def _faceless(source: Source, table: pd.DataFrame, preparation: Preparation) -> list[str]:
    yunet_file()  # fetched once, before the threads need it
    paths = table["path"].tolist()
    work = partial(_has_face, preparation)
    found = map_in_order(work, source.contents(paths), len(paths), "Looking for faces")
    return [path for path, has_face in zip(paths, found, strict=True) if not has_face]


def _has_face(preparation: Preparation, content: bytes) -> bool:
    try:
        prepare(decode(content), preparation)
    except NoFace:
        return False
    return True
