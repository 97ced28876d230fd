"""Degraded copies of a training image, which teach a detector not to lean on fragile traces.

Blur is left out on purpose, so that the robustness check has one kind that was never seen.
"""

from collections.abc import Callable

import numpy as np

from fakeface.data.degradations import crop, downscale, jpeg, noise
from fakeface.data.images import resize


def compressed(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    # Often the file that was compressed had another size, so its blocks lie off our grid.
    side = round(len(image) * (random.uniform(1, 1.35) if random.random() < 1 / 3 else 1))
    return jpeg(resize(image, side), random.uniform(40, 90))


def shrunk(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return downscale(image, random.uniform(0.35, 0.8))


def noisy(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return noise(image, random.uniform(1, 8))


def cropped(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return crop(image, random.uniform(0, 0.08))


def view(image: np.ndarray, number: int, random: np.random.Generator) -> tuple[np.ndarray, str]:
    """A view of the image, and the expert that it is for. View 0 is the image itself."""
    if number < len(FIRST_VIEWS):
        expert, changes = FIRST_VIEWS[number]
    else:
        expert, changes = FURTHER_VIEWS[random.integers(len(FURTHER_VIEWS))]
    changed = np.ascontiguousarray(image[:, ::-1]) if number % 2 else image
    for change in changes:
        changed = change(changed, random)
    return resize(changed, len(image)), expert


Views = tuple[tuple[str, list[Callable[..., np.ndarray]]], ...]
FIRST_VIEWS: Views = (
    ("clean", []),
    ("compressed", [compressed]),
    ("shrunk", [shrunk]),
    ("clean", [cropped]),
)
FURTHER_VIEWS: Views = (
    ("compressed", [compressed]),
    ("compressed", [cropped, compressed]),
    ("compressed", [shrunk, compressed]),
    ("shrunk", [cropped, shrunk]),
    ("noisy", [noisy]),
    ("noisy", [noisy]),
)
