"""Heat maps by occlusion: how far the score moves when a part of the input is covered."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from fakeface.prediction.views import View

STEPS = 8  # covers along each side; each is two steps wide
LONGEST_SIDE = 1024
FAKE_COLOUR, REAL_COLOUR = (255, 30, 0), (0, 110, 255)
OPACITY = 0.7
NAME_BYTES = 200  # of the 255 that file systems allow


def evidence(pixels: np.ndarray, logits: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Per pixel, in logits: positive where the picture speaks for fake."""
    side = len(pixels)
    # Soft edges, since a model may take a hard one for a seam.
    distances = (np.arange(side) + 0.5) / side * STEPS - (np.arange(STEPS)[:, None] + 0.5)
    bands = np.clip(2 * (1 - np.abs(distances)), 0, 1).astype(np.float32)
    to_plain = pixels.mean(axis=(0, 1), dtype=np.float32) - pixels
    scores = []
    for band in bands:
        covers = band[:, None, None] * bands[:, None, :, None]
        scores.append(logits((pixels + covers * to_plain).round().astype(np.uint8)))
    drops = logits(pixels[None])[0] - np.array(scores, np.float32)
    return cv2.resize(drops, (side, side), interpolation=cv2.INTER_CUBIC)


def draw(rgb: np.ndarray, maps: dict[View, np.ndarray]) -> np.ndarray:
    """The picture in grey, darkened where the model did not look, under the maps in colour."""
    image = Image.fromarray(rgb).convert("L")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    heat, seen = np.zeros((2, image.height, image.width), np.float32)
    for view, values in maps.items():
        to_image = view.place * image.width / rgb.shape[1] / (len(values), len(values), 1)
        to_image[:, 2] += to_image[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV counts pixel centres
        inside = cv2.warpAffine(np.ones_like(values), to_image, image.size) > 0.2
        placed = inside * cv2.warpAffine(
            values, to_image, image.size, borderMode=cv2.BORDER_REPLICATE
        )
        heat, seen = np.where(np.abs(placed) > np.abs(heat), placed, heat), np.maximum(seen, inside)
    grey = (np.asarray(image) * (0.5 + 0.5 * seen))[..., None]
    strength = OPACITY * np.abs(heat[..., None]) / max(np.abs(heat).max(), 1e-9)
    colour = np.where(heat[..., None] > 0, FAKE_COLOUR, REAL_COLOUR)
    return (grey + strength * (colour - grey)).round().astype(np.uint8)


def save(picture: np.ndarray, folder: Path, name: str) -> Path:
    """Under a name that no file has, so that nothing is ever overwritten."""
    stem = os.fsencode(name)[:NAME_BYTES].decode(errors="ignore")
    for number in count(1):
        path = folder / f"{stem}.heat{f'-{number}' * (number > 1)}.png"
        try:
            file = path.open("xb")
        except FileExistsError:
            continue
        with file:
            Image.fromarray(picture).save(file, "PNG", compress_level=1)
        break
    return path
