"""Turns a decoded image into a model's input, the same way for training and for later use."""

import threading

import cv2
import numpy as np
from pydantic import Field

from fakeface.data.faces import FaceDetector
from fakeface.data.images import resize
from fakeface.params import Settings

# Where the eyes, the nose and the corners of the mouth go, as shares of the side. The frame ends
# above the brows and below the lips: a wider one would need padding on tight crops, and
# the padding would tell how an image had been cropped.
LANDMARKS = np.array([(0.225, 0.27), (0.775, 0.27), (0.5, 0.59), (0.27, 0.84), (0.73, 0.84)])

_per_thread = threading.local()


class Preparation(Settings):
    size: int = Field(224, ge=32, le=1024)
    align: bool = False


class NoFace(Exception):
    """Aligning found no face in the image."""


def prepare(rgb: np.ndarray, preparation: Preparation) -> np.ndarray:
    """uint8, size×size×3. Thread-safe."""
    if preparation.align:
        rgb = aligned_face(rgb, _largest_face_landmarks(rgb))
    return resize(rgb, preparation.size)


def aligned_face(rgb: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """The square that puts `landmarks` nearest to LANDMARKS, at the image's own resolution."""
    # With points as complex numbers, turning, scaling and shifting is a straight-line fit.
    scale, origin = np.polyfit(LANDMARKS @ (1, 1j), landmarks @ (1, 1j), 1)
    side = max(1, round(abs(scale)))
    step = scale / side
    to_image = np.array([(step.real, -step.imag, origin.real), (step.imag, step.real, origin.imag)])
    return cv2.warpAffine(
        rgb,
        to_image,
        (side, side),
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REFLECT,
    )


def _largest_face_landmarks(rgb: np.ndarray) -> np.ndarray:
    if not hasattr(_per_thread, "detector"):
        _per_thread.detector = FaceDetector()
    faces = _per_thread.detector.detect(rgb)
    if not faces:
        raise NoFace
    return max(faces, key=lambda face: face.box[2] * face.box[3]).landmarks
