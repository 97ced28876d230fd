"""A view: a part of a picture, prepared as a model's input."""

from dataclasses import dataclass

import numpy as np

from fakeface.data.alignment import aligned_square, cut_square
from fakeface.data.faces import Face
from fakeface.data.images import resize
from fakeface.prediction.traits import traits_of

Rectangle = tuple[int, int, int, int]  # left, top, width, height


@dataclass(frozen=True, eq=False)
class View:
    pixels: np.ndarray  # uint8, size×size×3
    place: np.ndarray  # 2×3: from shares of the view's sides to the picture's pixels
    traits: dict[str, float]
    face: Face | None = None
    doubts: tuple[str, ...] = ()  # about its framing


def whole_view(rgb: np.ndarray, size: int) -> View:
    return cropped_view(rgb, (0, 0, rgb.shape[1], rgb.shape[0]), size)


def cropped_view(rgb: np.ndarray, rectangle: Rectangle, size: int) -> View:
    left, top, width, height = rectangle
    region = rgb[top : top + height, left : left + width]
    pixels = resize(region, size)
    return View(pixels, place_of(rectangle), traits_of(region, pixels))


def aligned_view(rgb: np.ndarray, face: Face, size: int) -> View:
    edge, centre = aligned_square(rgb, face)
    pixels = resize(cut_square(rgb, edge, centre), size)
    corner = centre - edge * (0.5 + 0.5j)
    place = np.array([(edge.real, -edge.imag, corner.real), (edge.imag, edge.real, corner.imag)])
    # Turning hides the blocks of compression, so the traits get the same area unturned.
    left, top, width, height = fitted(rgb, centre.real, centre.imag, abs(edge), abs(edge))
    return View(pixels, place, traits_of(rgb[top : top + height, left : left + width], pixels))


def place_of(rectangle: Rectangle) -> np.ndarray:
    left, top, width, height = rectangle
    return np.array([(width, 0, left), (0, height, top)], float)


def fitted(rgb: np.ndarray, x: float, y: float, width: float, height: float) -> Rectangle:
    """A rectangle around (x, y), shrunk and moved to lie in the picture: padding is no photo."""
    rows, columns = rgb.shape[:2]
    scale = min(1, columns / width, rows / height)
    across, down = max(1, round(width * scale)), max(1, round(height * scale))
    left = min(max(round(x - across / 2), 0), columns - across)
    top = min(max(round(y - down / 2), 0), rows - down)
    return left, top, across, down
