"""What each probe may see: things too coarse, or too far from the face, to show a forgery."""

from collections.abc import Callable

import cv2
import numpy as np
from PIL.JpegImagePlugin import get_sampling

from fakeface.data.images import FORMATS, open_image

THUMBNAIL_SIDE = 16
BORDER_SHARE = 1 / 16  # of the side
METADATA = ("exif", "icc_profile", "comment", "progressive", "jfif", "adobe")


def thumbnail(image: np.ndarray) -> np.ndarray:
    return _shrink(image, THUMBNAIL_SIDE, THUMBNAIL_SIDE)


def colour(image: np.ndarray) -> np.ndarray:
    """Histograms, means and deviations in three colour spaces; nothing of where a colour lies."""
    parts: list[np.ndarray] = []
    for conversion in (None, cv2.COLOR_RGB2HSV_FULL, cv2.COLOR_RGB2YCrCb):
        pixels = image if conversion is None else cv2.cvtColor(image, conversion)
        parts.extend(cv2.meanStdDev(pixels))
        parts.extend(
            cv2.calcHist([pixels], [channel], None, [16], [0, 256]) for channel in range(3)
        )
    return np.concatenate(parts, axis=None)


def border(image: np.ndarray) -> np.ndarray:
    """Each edge's outermost line and its wider band: colours along it, and their deviation."""
    parts = []
    for depth in (1, round(len(image) * BORDER_SHARE)):
        for turns in range(4):
            strip = np.ascontiguousarray(np.rot90(image, turns)[:depth])
            parts += [_shrink(strip, 8, 1), cv2.meanStdDev(strip)[1]]
    return np.concatenate(parts, axis=None)


def encoding(content: bytes) -> np.ndarray:
    """From the original file's length and header; no pixel is decoded."""
    image = open_image(content)
    width, height = image.size
    tables = np.zeros((2, 64))
    for row, table in zip(tables, getattr(image, "quantization", {}).values(), strict=False):
        row[:] = table
    return np.hstack(
        [
            np.log([width, height, width / height, len(content) / (width * height)]),
            [image.format == name for name in FORMATS],
            len(image.getbands()),
            get_sampling(image),
            [name in image.info for name in METADATA],
            tables.ravel(),
        ]
    )


def _shrink(image: np.ndarray, width: int, height: int) -> np.ndarray:
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA).ravel()


PIXEL_PROBES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "thumbnail": thumbnail,
    "colour": colour,
    "border": border,
}
