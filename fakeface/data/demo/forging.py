"""Forges a portrait as face swaps are made: a part of another face, resampled and blended in."""

import cv2
import numpy as np

from fakeface.data.demo.drawing import CANVAS, VIEW, draw_oval, draw_portrait, view

# Each method's blended region: an oval's centre and radii.
METHODS = {"DemoSwap": ((0, 7), (30, 35)), "DemoReenact": ((0, 20), (28, 23))}

# A forgery's strength, from 0 to 1, scales every flaw below. The faint ones keep scores under 100%.
FAINT_SHARE = 0.2
FAINT_STRENGTH = (0.0, 0.1)
CLEAR_STRENGTH = (0.4, 1.0)
SKIN_MISMATCH = 10.0  # deviation of the donor's skin colour from the target's, of 255
SHRINK = 1.0  # the donor is generated at 1 / (1 + SHRINK) of the size
GRID_AMPLITUDE = 30.0  # of 255: the checkerboard that a generator's upsampling leaves
GRID_PERIOD = 4  # pixels
FEATHER = 2.5  # pixels

_WAVE = np.cos(2 * np.pi * np.arange(VIEW) / GRID_PERIOD)
_GRID = np.dstack([np.add.outer(_WAVE, _WAVE) / 2] * 3).astype(np.float32)


class Forgery:
    def __init__(
        self, random: np.random.Generator, portrait: np.ndarray, skin: np.ndarray, method: str
    ) -> None:
        is_faint = random.random() < FAINT_SHARE
        strength = random.uniform(*(FAINT_STRENGTH if is_faint else CLEAR_STRENGTH))

        donor = draw_portrait(random, skin + strength * random.normal(0, SKIN_MISMATCH, 3))
        side = round(CANVAS / (1 + strength * SHRINK))
        donor = cv2.resize(donor, (side, side), interpolation=cv2.INTER_AREA)
        donor = cv2.resize(donor, (CANVAS, CANVAS), interpolation=cv2.INTER_CUBIC)

        region = np.zeros((CANVAS, CANVAS), np.uint8)
        draw_oval(region, *METHODS[method], np.array([255]))
        mask = cv2.GaussianBlur(region.astype(np.float32) / 255, (0, 0), FEATHER)
        self._blended = cv2.blendLinear(donor, portrait, mask, 1 - mask)
        self._amplitude = np.dstack([mask * strength * GRID_AMPLITUDE] * 3)

    def view(self, pose: np.ndarray) -> np.ndarray:
        # The checkerboard belongs to the pixel grid, so it does not turn with the head.
        grid = view(self._amplitude, pose) * _GRID
        return cv2.add(view(self._blended, pose), grid, dtype=cv2.CV_8U)
