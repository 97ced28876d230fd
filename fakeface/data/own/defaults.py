"""Chooses how a newly added data set is split and prepared."""

from pathlib import Path
from typing import Any

import numpy as np

from fakeface.data.faces import thread_detector
from fakeface.data.images import decode
from fakeface.data.own.importing import Imported
from fakeface.data.own.kinds import new_kinds
from fakeface.data.own.settings import OwnFolder
from fakeface.data.preparation import Preparation
from fakeface.data.source import LABELS, Source
from fakeface.data.video.tracking import spread
from fakeface.params import parse

MIN_SCENE_SIDE = 400  # a smaller square is taken for a face crop unseen
MIN_FACE_SHARE = 0.3  # of the side, in a face crop
SAMPLE = 24


def dataset_entry(
    name: str, kept: dict[str, Any] | None, source: Source, imported: Imported, settings: OwnFolder
) -> dict[str, Any]:
    """For the `dataset` table. `kept` is what an earlier `add` wrote, and the user edited."""
    if kept:
        if preparation_of(name, kept).align or not new_kinds(imported.kinds, settings):
            print(f"  dataset.{name} keeps its settings. --replace chooses them anew.")
            return kept
        print(f"  The folder holds a new kind of file, so dataset.{name} is framed anew.")
    align = settings.crop_faces and _choose_alignment(settings.path, imported)
    return with_align(kept or _default_entry(source), align)


def preparation_of(name: str, dataset: dict[str, Any]) -> Preparation:
    return parse(Preparation, dataset.get("resize"), "dataset", name, "resize")


def with_align(dataset: dict[str, Any], align: bool) -> dict[str, Any]:
    return dataset | {"resize": dataset["resize"] | {"align": align}}


def _default_entry(source: Source) -> dict[str, Any]:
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
        "resize": {"size": Preparation.model_fields["size"].default},
    }


def _choose_alignment(folder: Path, imported: Imported) -> bool:
    """Whether to cut the face out of each photo. Says why, where that is not plain."""
    photos, kinds = imported.photos, imported.kinds
    if not photos:
        return False
    distorted, has_frames = "oblong_photos" in kinds, "videos" in kinds
    small = np.median([look.side for look in photos.values()]) < MIN_SCENE_SIDE
    if small and not distorted and not has_frames:
        return False

    shares = np.array([_face_share(folder / name) for name in spread(list(photos), SAMPLE)])
    if (shares > 0).mean() < 0.5:
        print("  Few photos show a face, so each is kept whole.")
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
