"""Chooses how a newly added data set is split and prepared."""

from pathlib import Path
from typing import Any

import numpy as np

from fakeface.data.faces import thread_detector
from fakeface.data.images import decode
from fakeface.data.own.looking import Look
from fakeface.data.preparation import Preparation
from fakeface.data.source import LABELS, Source
from fakeface.data.video.tracking import spread

MAX_STRETCH = 1.25  # admits portraits such as CelebA's 178×218
MAX_SHAPE_RANGE = 1.1  # beyond it, squeezing distorts photos unequally, and may tell their class
MIN_SCENE_SIDE = 400  # a smaller square is taken for a face crop unseen
MIN_FACE_SHARE = 0.3  # of the side, in a face crop
SAMPLE = 24


def default_entry(source: Source, align: bool) -> dict[str, Any]:
    """For the `dataset` table."""
    table = source.manifest
    tested = table["official_split"] == "test"
    has_own = all(set(table["label"][side]) == set(LABELS) for side in (tested, ~tested))
    if tested.any() and not has_own:
        print("  Its own splits are not used, as one of them lacks a class.")
    return {
        "split": {
            "scheme": "official" if has_own else "70/10/20",
            "balance": bool((table["video"] != "").all()),
        },
        "resize": {"size": Preparation.model_fields["size"].default, "align": align},
    }


def choose_alignment(folder: Path, photos: dict[str, Look], has_frames: bool) -> bool:
    """Whether to cut the face out of each photo. Says why, where that is not plain."""
    if not photos:
        return False
    aspects = np.array([look.aspect for look in photos.values()])
    distorted = (
        max(aspects.max(), 1 / aspects.min()) > MAX_STRETCH
        or aspects.max() / aspects.min() > MAX_SHAPE_RANGE
    )
    small = np.median([look.side for look in photos.values()]) < MIN_SCENE_SIDE
    if small and not distorted and not has_frames:
        return False

    shares = np.array([_face_share(folder / name) for name in spread(list(photos), SAMPLE)])
    if (shares > 0).mean() < 0.5:
        print(
            "  Few photos show a face, so each is kept whole"
            + ", and squeezed" * bool(distorted)
            + "."
        )
        return False
    if distorted:
        reason = "the photos are not square"
    elif has_frames:
        reason = "photos and videos must be framed alike"
    elif np.median(shares) < MIN_FACE_SHARE:
        reason = "faces fill little of the photos"
    else:
        return False
    print(f"  Each face will be cut out and aligned, as {reason}. --whole keeps all of a picture.")
    return True


def _face_share(path: Path) -> float:
    rgb = decode(path.read_bytes(), at_least=640)
    sides = [max(face.box[2:]) for face in thread_detector().detect(rgb)]
    return max(sides, default=0) / max(rgb.shape[:2])
