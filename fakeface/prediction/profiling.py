"""Measures a sample of a data set's training images, for the profile that its models carry."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from fakeface.data.faces import yunet_file
from fakeface.data.images import decode
from fakeface.data.packed import Packed
from fakeface.data.parallel import map_in_order
from fakeface.data.source import Source
from fakeface.errors import UserError
from fakeface.prediction.finding import glance, search
from fakeface.prediction.profile import Span, identity, position
from fakeface.prediction.traits import limits_from
from fakeface.prediction.views import aligned_view, whole_view

SAMPLE = 400
MIN_WITH_FACE = 0.8  # below this share, a picture without a face is nothing unusual
OUTLIERS = 0.005  # the share of the images at each end that sets no limit
# Wide, because an image of the same set that fell outside would be cropped, and score otherwise.
ASPECT_FACTOR, SHIFT = 1.1, 0.15
SIZE_FACTORS = (1.25, 1.7)  # between these, the factor by which the sizes themselves differ
CLEAR_FACE = 0.3  # a glance sees no smaller one for sure, as a share of the side


@dataclass(frozen=True)
class Measured:
    width: int
    height: int
    face: tuple[float, float, float] | None
    traits: dict[str, float]


def measure_profile(packed: Packed, source: Source) -> dict[str, Any]:
    """The content of profile.json."""
    rows = packed.rows("train")
    paths = rows.sort_values(["sha256", "path"])["path"][:SAMPLE].tolist()  # hashes shuffle
    # Drawn faces are not looked for: the demo gives the same bytes with and without a network.
    find_faces = packed.info["preparation"]["align"] or (
        "demo" not in packed.info["marks"] and _has_detector()
    )
    work = partial(_measure, packed.info["preparation"], find_faces)
    images = list(map_in_order(work, source.contents(paths), len(paths), "Measuring"))
    width, count = Counter(image.width for image in images).most_common(1)[0]
    return {
        "data": identity(packed.info),
        "images": len(images),
        "aspect": _span([image.width / image.height for image in images], ASPECT_FACTOR, 0),
        "width": width if 3 * count > len(images) else None,
        "faces": _placement(images),
        "frames": _frames(rows, images),
        "limits": limits_from([image.traits for image in images]),
    }


def _has_detector() -> bool:
    try:
        yunet_file()
    except UserError as error:  # training needs no detector, so its lack must not stop a run
        print(f"{error}\nGoing on without: once it is there, run `dvc repro -fs profile`.")
        return False
    return True


def _measure(preparation: dict[str, Any], find_faces: bool, content: bytes) -> Measured:
    rgb, size, align = decode(content), preparation["size"], preparation["align"]
    height, width = rgb.shape[:2]
    whole = (0, 0, width, height)
    face = glance(rgb) if find_faces and not align else None
    if find_faces and (not face or position(face, whole)[0] < CLEAR_FACE):
        face = next(iter(search(rgb)), face)
    view = aligned_view(rgb, face, size) if face and align else whole_view(rgb, size)
    return Measured(width, height, position(face, whole) if face else None, view.traits)


def _placement(images: list[Measured]) -> dict[str, Span] | None:
    positions = [image.face for image in images if image.face]
    if len(positions) < MIN_WITH_FACE * len(images):
        return None
    size, x, y = map(list, zip(*positions, strict=True))
    seen = _span(size, 1, 0)
    factor = float(np.clip(seen.high / seen.low, *SIZE_FACTORS))
    return {"size": _span(size, factor, 0), "x": _span(x, 1, SHIFT), "y": _span(y, 1, SHIFT)}


def _frames(rows: pd.DataFrame, images: list[Measured]) -> dict[str, int] | None:
    sides = {side for image in images for side in (image.width, image.height)}
    names = [PurePosixPath(path).stem for path in rows["path"]]
    if (rows["video"] == "").any() or len(sides) > 1 or not all(map(str.isdecimal, names)):
        return None
    return {"every": math.gcd(*map(int, names)) or 1, "size": sides.pop()}


def _span(values: list[float], factor: float, shift: float) -> Span:
    low, typical, high = np.quantile(values, (OUTLIERS, 0.5, 1 - OUTLIERS)).tolist()
    widened = (low / factor - shift, typical, high * factor + shift)
    return Span(*(round(value, 3) for value in widened))
