"""Turns a decoded image into a model's input, the same way for training and for later use."""

import numpy as np
from pydantic import Field

from fakeface.data.alignment import aligned_square, cut_square
from fakeface.data.faces import thread_detector
from fakeface.data.images import resize
from fakeface.params import Settings


class Preparation(Settings):
    size: int = Field(224, ge=32, le=1024)
    align: bool = False


class NoFace(Exception):
    """Aligning found no face in the image."""


def prepare(rgb: np.ndarray, preparation: Preparation) -> np.ndarray:
    """uint8, size×size×3. Thread-safe."""
    if preparation.align:
        faces = thread_detector().detect(rgb)
        if not faces:
            raise NoFace
        rgb = cut_square(rgb, *aligned_square(rgb, max(faces, key=lambda face: face.area)))
    return resize(rgb, preparation.size)
