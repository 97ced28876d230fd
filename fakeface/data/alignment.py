"""Cuts out a face, upright and with its eyes and mouth in fixed places."""

import cv2
import numpy as np

from fakeface.data.faces import Face, thread_detector
from fakeface.data.images import resize

# Where the eyes, the nose and the corners of the mouth go, as shares of the side. The frame ends
# above the brows and below the lips: a wider one would need padding on tight crops, and
# the padding would tell how an image had been cropped.
LANDMARKS = np.array([(0.225, 0.27), (0.775, 0.27), (0.5, 0.59), (0.27, 0.84), (0.73, 0.84)])
VIEW_WIDTH = 2.5  # of the second look at a face, in frames
VIEW_PIXELS = 320


def aligned_square(rgb: np.ndarray, face: Face) -> tuple[complex, complex]:
    """The top edge and the centre of the square to cut around `face`."""
    edge, centre = _fit(face.landmarks)
    # YuNet's landmarks drift with a face's tilt and size, so it looks again at an upright view.
    view = resize(cut_square(rgb, VIEW_WIDTH * edge, centre, cv2.BORDER_CONSTANT), VIEW_PIXELS)
    for again in thread_detector().detect(view):
        correction, shift = _fit((again.landmarks / VIEW_PIXELS - 0.5) * VIEW_WIDTH)
        if abs(shift) < 0.5:  # the same face, not a neighbour
            return edge * correction, centre + edge * shift
    return edge, centre


def _fit(landmarks: np.ndarray) -> tuple[complex, complex]:
    """With points as complex numbers, turning, scaling and shifting is a straight-line fit."""
    edge, centre = np.polyfit((LANDMARKS - 0.5) @ (1, 1j), landmarks @ (1, 1j), 1)
    return edge, centre


def cut_square(
    rgb: np.ndarray, edge: complex, centre: complex, border: int = cv2.BORDER_REFLECT
) -> np.ndarray:
    """The square at the image's own resolution, so that shrinking it can be antialiased."""
    side = max(1, round(abs(edge)))
    step, corner = edge / side, centre - edge * (0.5 + 0.5j)
    to_image = np.array([(step.real, -step.imag, corner.real), (step.imag, step.real, corner.imag)])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(rgb, to_image, (side, side), flags=flags, borderMode=border)
