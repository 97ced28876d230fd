"""Groups files by what their paths or their table say: one person or scene, one group."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import product

from scipy.cluster.hierarchy import DisjointSet

from fakeface.data.messages import some
from fakeface.data.own.layout import Layout
from fakeface.data.own.names import CLASS_WORDS, FILLERS, SPLIT_WORDS, folded, split_in, words
from fakeface.data.source import LABELS, SPLITS
from fakeface.data.video.clips import Clip
from fakeface.errors import UserError

ENOUGH = len(SPLITS)  # fewer names than splits are kinds or origins, not people
CAMERAS = {"dsc", "dscn", "dscf", "pxl", "mvi", "screenshot"}
NO_NAME = FILLERS | CAMERAS | CLASS_WORDS.keys() | {"train", "training", "test", "testing"}
BATCH = re.compile(r"(batch|part|shard|chunk|folder|sub|subfolder)[\W_]*(\d*|\w)")


def group_keys(layout: Layout, group_by: str) -> dict[str, list[str]]:
    """By the name of each way to group, a key for each file; an empty one joins nothing."""
    files = layout.files
    ways = {"the layout" if layout.published else "the table": [file.group for file in files]}
    if group_by == "folder":
        ways["subfolder"] = _by_folder(layout, forced=True)
    elif group_by == "auto" and not layout.published and not all(file.group for file in files):
        for way, keys in ("subfolder", _by_folder(layout)), ("file name", _by_file_name(files)):
            ways[way] = ["" if file.group else key for file, key in zip(files, keys, strict=True)]
    elif group_by not in ("auto", "none"):
        ways["the pattern"] = _by_pattern(files, re.compile(group_by, re.IGNORECASE))
    return {way: keys for way, keys in ways.items() if any(keys)}


def name_groups(
    names: list[str], ways: Iterable[list[str]], links: Iterable[tuple[str, str]]
) -> dict[str, str]:
    """Each file's group: its members' first key, or else their first name. Empty if it is alone."""
    sets = DisjointSet((True, name) for name in names)
    for keys in ways:
        for name, key in zip(names, keys, strict=True):
            if key:
                sets.add((False, key))
                sets.merge((False, key), (True, name))
    for one, other in links:
        sets.merge((True, one), (True, other))
    groups: dict[str, str] = {}
    for members in sets.subsets():
        title = min(members)[1] if len(members) > 1 else ""
        groups |= {name: title for is_file, name in members if is_file}
    return groups


def _by_folder(layout: Layout, forced: bool = False) -> list[str]:
    """The outermost level that both classes share, or else each class's first with many names."""
    files = layout.files
    folders = [file.name.rpartition("/")[0] for file in files]
    has_splits = any(file.official_split for file in files)
    levels = {folder: _levels(folder, layout, has_splits, forced) for folder in set(folders)}
    used = set(zip((file.label for file in files), folders, strict=True))
    real, fake = (
        [
            {"".join(levels[folder][depth : depth + 1]) for of, folder in used if of == label}
            - {""}
            for depth in range(max(map(len, levels.values())))
        ]
        for label in LABELS
    )
    shared = {
        (i, j): {_kin(name, real[i]) for name in fake[j]} & real[i]
        for i, j in sorted(product(range(len(real)), repeat=2), key=sum)
    }
    depths: tuple[int | None, ...] | None
    depths = next((pair for pair, names in shared.items() if len(names) >= ENOUGH), None)
    if depths is None:
        least = 2 if forced else ENOUGH
        depths = tuple(
            next((depth for depth, names in enumerate(side) if len(names) >= least), None)
            for side in (real, fake)
        )
    if depths == (None, None) and forced:
        raise UserError("--group-by is folder, but the classes have no subfolders to group by.")
    if (
        depths == (None, None)
        and (few := max(shared.values(), key=len, default=set()))
        and len(few) > 1
    ):
        raise UserError(
            f"Both classes have the subfolders {some(sorted(few))}. If they are people or scenes, "
            "add more: each split needs its own. If they are not, pass --group-by none."
        )

    # A class with too few subfolders of its own still joins those of the other.
    chosen = [
        set() if at is None else side[at] for side, at in zip((real, fake), depths, strict=True)
    ]
    people = chosen[0] or chosen[1]
    keys = {}
    for label, folder in used:
        depth = depths[LABELS.index(label)]
        own = "" if depth is None else "".join(levels[folder][depth : depth + 1])
        known = (kin for name in (own, *levels[folder]) if (kin := _kin(name, people)) in people)
        keys[label, folder] = next(known, own)
    return [
        # A loose fake/alice_swap.mp4 belongs with real/alice/.
        keys[file.label, folder] or (kin if (kin := _kin(_stem(file), people)) in people else "")
        for file, folder in zip(files, folders, strict=True)
    ]


def _levels(folder: str, layout: Layout, has_splits: bool, keep_batches: bool) -> list[str]:
    """The parts of a path that may name a person."""
    parts, levels = folder.split("/"), []
    for end, part in enumerate(parts, 1):
        is_class = tuple(parts[:end]) in layout.class_folders
        if (has_splits and split_in(part)) or (
            is_class and not set(words(part)) & CLASS_WORDS.keys()
        ):
            continue
        if keep_batches or not BATCH.fullmatch(folded(part)):
            name = _plain(part)
            levels += [name] * bool(name and not (is_class and name.isdigit() and len(name) == 1))
    return levels


def _by_file_name(files: list[Clip]) -> list[str]:
    """alice_01.jpg and alice_swap_07.jpg, if the classes mostly share such names."""
    names = list(map(_stem, files))
    real, fake = (
        {name for name, file in zip(names, files, strict=True) if name and file.label == label}
        for label in LABELS
    )
    kin = {name: _kin(name, real) for name in fake}
    shared = (set(kin.values()) & real) - SPLIT_WORDS.keys()
    if len(shared) < max(ENOUGH, min(len(real), len(fake)) / 2):
        return [""] * len(files)
    keys = [kin.get(name, name) for name in names]
    sizes = Counter(keys)
    return [key if sizes[key] > 1 else "" for key in keys]


def _by_pattern(files: list[Clip], pattern: re.Pattern[str]) -> list[str]:
    whole_path = "/" in pattern.pattern
    names = [file.name if whole_path else file.name.rpartition("/")[2] for file in files]
    matches = [pattern.search(folded(name)) for name in names]
    keys = [(match and match[min(1, pattern.groups)]) or "" for match in matches]
    if unmatched := [f.name for f, key in zip(files, keys, strict=True) if not (key or f.group)]:
        raise UserError(
            f"The pattern {pattern.pattern} finds no group for {some(unmatched)}. Give a regular "
            "expression that matches every name, such as '^[^_.]+' for alice in alice_01.jpg."
        )
    return keys


def _stem(file: Clip) -> str:
    """The file's name without its suffix and its last number."""
    name = file.name.rpartition("/")[2]
    return _plain(re.sub(r"(?i)(frame)?[\W_]*\d+\)?$", "", name.rpartition(".")[0] or name))


def _plain(name: str) -> str:
    """`Alice_real` gives alice, and `real_images` nothing. `video_3` stays."""
    pieces = [piece for piece in re.split(r"[\W_]+", folded(name)) if piece]
    if NO_NAME.issuperset(words(name)):
        return ""
    return "_".join(piece for piece in pieces if piece not in CLASS_WORDS)


def _kin(name: str, people: set[str]) -> str:
    """The first and longest of `people` within `name`, as alice in alice_to_bob; else `name`."""
    pieces = name.split("_")
    runs = (
        "_".join(pieces[start:end])
        for start in range(len(pieces))
        for end in range(len(pieces), start, -1)
    )
    return next((run for run in runs if run in people), name)
