"""Turns a clip's frames into pictures of one size and one encoding."""

import tempfile
from collections.abc import Hashable, Sequence

import cv2
import numpy as np

from fakeface.data.faces import FaceDetector
from fakeface.data.images import resize
from fakeface.data.video.reading import Video
from fakeface.data.video.tracking import Box, Track, extend_tracks

JPEG_OPTIONS = (cv2.IMWRITE_JPEG_QUALITY, 95)
SPOOL_BYTES = 4 << 20


class Pictures:
    """Encoded pictures by key, kept on disk once they are many, so that memory stays flat."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(SPOOL_BYTES)  # noqa: SIM115
        self._places: dict[Hashable, tuple[int, int]] = {}

    def add(self, key: Hashable, rgb: np.ndarray) -> None:
        _, content = cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), JPEG_OPTIONS)
        self._places[key] = (self._file.seek(0, 2), self._file.write(content.tobytes()))

    def read(self, key: Hashable) -> bytes:
        offset, length = self._places[key]
        self._file.seek(offset)
        return self._file.read(length)

    def __del__(self) -> None:
        self._file.close()


def crop_face(rgb: np.ndarray, box: Box, margin: float) -> np.ndarray:
    """A square of (1 + margin) face sizes, moved inside the image where it would stick out."""
    x, y, width, height = box
    rows, columns = rgb.shape[:2]
    side = max(1, min(round(max(width, height) * (1 + margin)), rows, columns))
    left = min(max(round(x + (width - side) / 2), 0), columns - side)
    top = min(max(round(y + (height - side) / 2), 0), rows - side)
    return rgb[top : top + side, left : left + side]


def face_pictures(
    video: Video, numbers: Sequence[int], detector: FaceDetector, margin: float, size: int
) -> tuple[Pictures, list[Track]]:
    """Every face, by (frame number, box): whose to keep is known only at the clip's end."""
    pictures = Pictures()
    tracks: list[Track] = []
    for number, rgb in zip(numbers, video.frames(numbers), strict=True):
        boxes = [face.box for face in detector.detect(rgb)]
        extend_tracks(tracks, number, boxes)
        for box in boxes:
            pictures.add((number, box), resize(crop_face(rgb, box, margin), size))
    return pictures, tracks


def whole_pictures(video: Video, numbers: Sequence[int], aspect: float, size: int) -> Pictures:
    """By frame number: the middle of each frame, `aspect` times as wide as high, made square."""
    pictures = Pictures()
    width = round(size * video.width / video.height / aspect)
    left = (width - size) // 2
    for number, rgb in zip(numbers, video.frames(numbers, (width, size)), strict=True):
        pictures.add(number, rgb[:, left : left + size])
    return pictures
