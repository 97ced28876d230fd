"""Widens a source's groups so that the copies of a picture, or of a clip, share one."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from fakeface.data.parallel import map_in_order
from fakeface.data.similarity import SIDE, join, same_picture, thumbnail
from fakeface.data.source import Source

MAX_CLIPS = 20  # a picture that turns up in more clips is a backdrop, not a sign of copying


def group_copies(source: Source) -> tuple[pd.Series, dict[str, Any]]:
    """Each manifest row's group, named after its first member, and a summary of the copies."""
    table = source.manifest
    declared = _numbers(table["group"])
    thumbnails = _thumbnails(source, table["path"])
    table = table.assign(picture=same_picture(thumbnails, _numbers(table["sha256"]), declared))
    links = np.hstack([_photo_links(table), _clip_links(table)])
    groups = table["group"].groupby(join(declared, *links)).transform("min")
    return groups, _summarise(table, groups)


def copies_between(
    a: Source, a_paths: Iterable[str], b: Source, b_paths: Iterable[str]
) -> np.ndarray:
    """Per path of `b_paths`, whether `a_paths` holds an identical or near-duplicate image."""
    a_paths, b_paths = list(a_paths), list(b_paths)
    if not a_paths or not b_paths:
        return np.zeros(len(b_paths), bool)
    sides = ((a, a_paths), (b, b_paths))
    hashes = pd.concat(source.manifest.set_index("path")["sha256"][at] for source, at in sides)
    thumbnails = np.vstack([_thumbnails(source, paths) for source, paths in sides])
    in_b = np.arange(len(hashes)) >= len(a_paths)
    pictures = same_picture(thumbnails, _numbers(hashes), in_b)
    return np.isin(pictures[in_b], pictures[~in_b])


def _numbers(names: pd.Series) -> np.ndarray:
    return pd.factorize(names)[0]


def _thumbnails(source: Source, paths: list[str]) -> np.ndarray:
    made = map_in_order(thumbnail, source.contents(paths), len(paths), "Looking for copies")
    return np.fromiter(made, np.dtype((np.uint8, (SIDE, SIDE))), len(paths))


def _photo_links(table: pd.DataFrame) -> np.ndarray:
    """2×k rows: each photo beside the first image of its picture."""
    first = table.index.to_series().groupby(table["picture"]).transform("min")
    photos = first[table["video"] == ""]
    return np.stack([photos.index, photos])


def _clip_links(table: pd.DataFrame) -> np.ndarray:
    """2×k rows: the first frames of two clips, one of which mostly repeats the other.

    Each picture counts once, so an empty room or a black frame that clips share weighs little.
    """
    frames = table[table["video"] != ""]
    clip = frames.index.to_series().groupby(frames["video"]).transform("min")
    shots = pd.DataFrame({"clip": clip, "picture": frames["picture"]}).drop_duplicates()
    lengths = shots["clip"].value_counts()
    shots = shots[shots.groupby("picture")["clip"].transform("size") <= MAX_CLIPS]
    pairs = shots.merge(shots.rename(columns={"clip": "other"}), on="picture")
    pairs = pairs[pairs["clip"] != pairs["other"]].groupby(["clip", "other"], as_index=False).size()
    pairs = pairs[2 * pairs["size"] > pairs["clip"].map(lengths)]
    mutual = 2 * pairs["size"] > pairs["other"].map(lengths)
    # An excerpt joins one clip only, or a clip of the empty room would tie all others together.
    closest = pairs.index.isin(pairs.groupby("clip")["size"].idxmax())
    return pairs.loc[mutual | closest, ["clip", "other"]].to_numpy(dtype=int).T


def _summarise(table: pd.DataFrame, groups: pd.Series) -> dict[str, Any]:
    table = table.assign(group=groups)
    is_copy = table.duplicated(["group", "picture"])
    identical = table.duplicated(["group", "sha256"])
    # A frame is expected to resemble its own face swap, so frames must be identical to conflict.
    is_photo = table["sha256"].isin(table["sha256"][table["video"] == ""])
    same = table["picture"].astype(str).where(is_photo, table["sha256"])
    conflicting = table["label"].groupby(same).transform("nunique") > 1
    repeated = table.duplicated(["group", "picture"], keep=False)
    return {
        "identical": int(identical.sum()),
        "near": int((is_copy & ~identical).sum()),
        "copies": _path_lists(table[repeated], table["picture"]),
        "opposite_labels": _path_lists(table[conflicting], same),
    }


def _path_lists(rows: pd.DataFrame, keys: pd.Series) -> list[list[str]]:
    return sorted(rows["path"].groupby(keys[rows.index]).agg(list))
