"""Looks for faces with three degrees of effort, so that a folder of portraits costs the least."""

import numpy as np

from fakeface.data.faces import SEARCH_SIDES, Face, thread_detector

GLANCE_SIDE = 96  # a fifth of the cost of a search, and enough for a face that fills the picture
CLOSE_SIDES = (640, 1280)


def glance(rgb: np.ndarray) -> Face | None:
    """The largest face, if it is large."""
    return next(iter(search(rgb, (GLANCE_SIDE,))), None)


def search(rgb: np.ndarray, sides: tuple[int, ...] = SEARCH_SIDES) -> list[Face]:
    """The faces that training would find, the largest first."""
    return sorted(thread_detector().detect(rgb, sides), key=lambda face: -face.area)


def search_closely(rgb: np.ndarray, found: list[Face]) -> list[Face]:
    """Adds the small faces of a large picture to those that `search` found."""
    if max(rgb.shape[:2]) <= SEARCH_SIDES[0]:
        return found
    more = [face for face in search(rgb, CLOSE_SIDES) if not any(same(face, f) for f in found)]
    return sorted(found + more, key=lambda face: -face.area)


def same(one: Face, other: Face) -> bool:
    """Whether the centre of one lies in the box of the other."""
    (x, y), (left, top, width, height) = centre(one), other.box
    return left <= x <= left + width and top <= y <= top + height


def centre(face: Face) -> tuple[float, float]:
    x, y, width, height = face.box
    return x + width / 2, y + height / 2
