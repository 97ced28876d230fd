"""A few numbers that say what kind of picture this is, and the limits that training sets them."""

import math
from typing import NamedTuple

import cv2
import numpy as np

Limits = dict[str, tuple[float, float]]
BLOCK = 8  # JPEG's, in pixels
SHADING_SIDE = 56  # small enough to average noise away
OUTLIERS = 0.04  # the share of the training images at each end that sets no limit
WIDENING = 0.45  # of the range between


class Trait(NamedTuple):
    """What a picture is called beyond each limit. None means that there is no such limit."""

    too_low: str | None
    too_high: str | None
    slack: float  # the least by which a limit lies beyond the training images


# Those that are logarithms are so because a ratio, not a difference, makes a picture unusual.
TRAITS = {
    "log_resolution": Trait("smaller", None, 0.7),
    "log_colour": Trait("greyer", "more colourful", 0.2),
    "redness": Trait("greener", "redder", 6),
    "blueness": Trait("yellower", "bluer", 6),
    "brightness": Trait("darker", "brighter", 15),
    "log_contrast": Trait("duller", "harsher", 0.2),
    "log_sharpness": Trait("blurrier", "grainier", 0.15),
    "log_coarse_sharpness": Trait("blurrier", None, 0.15),  # for sets that are soft themselves
    "log_blockiness": Trait(None, "more compressed", 0.15),
    "flatness": Trait(None, "more like a drawing", 0.25),
    "log_shading": Trait("more like a drawing", None, 0.1),
}


def traits_of(region: np.ndarray, pixels: np.ndarray) -> dict[str, float]:
    """`pixels` is a model's input, and `region` what it was resized from."""
    side = len(pixels)
    planes = cv2.cvtColor(np.ascontiguousarray(pixels), cv2.COLOR_RGB2YCrCb)
    means, spreads = (values.ravel().tolist() for values in cv2.meanStdDev(planes))
    grey = cv2.extractChannel(planes, 0)
    fine = _detail(grey)
    levels = [grey]
    for _ in range(3):
        half = len(levels[-1]) // 2
        levels.append(cv2.resize(levels[-1], (half, half), interpolation=cv2.INTER_AREA))
    details = [math.log(cv2.mean(part)[0] + 0.1) for part in (fine, *map(_detail, levels[1:]))]
    return {
        "log_resolution": math.log(min(1, min(region.shape[:2]) / side)),
        "log_colour": math.log(math.hypot(*spreads[1:]) + 0.1),
        "redness": means[1] - 128,
        "blueness": means[2] - 128,
        "brightness": means[0],
        "log_contrast": math.log(spreads[0] + 1),
        "log_sharpness": details[0] - details[2],
        "log_coarse_sharpness": details[1] - details[3],
        # Shrinking by half all but removes the blocks.
        "log_blockiness": _blockiness(region) if max(region.shape) < 2 * side else 0,
        "flatness": 1 - cv2.countNonZero(cv2.dilate(fine, np.ones((3, 3)))) / fine.size,
        "log_shading": _shading(grey),
    }


def limits_from(samples: list[dict[str, float]]) -> Limits:
    limits = {}
    for name, trait in TRAITS.items():
        low, high = np.quantile([sample[name] for sample in samples], (OUTLIERS, 1 - OUTLIERS))
        slack = max(trait.slack, WIDENING * (high - low))
        limits[name] = (round(float(low - slack), 2), round(float(high + slack), 2))
    return limits


def differences(traits: dict[str, float], limits: Limits) -> list[str]:
    """How a picture lies beyond `limits`, in words."""
    words = []
    for name, (low, high) in limits.items():
        if not low <= traits[name] <= high:
            words.append(TRAITS[name].too_low if traits[name] < low else TRAITS[name].too_high)
    return [word for word in dict.fromkeys(words) if word]


def _detail(grey: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S))


def _shading(grey: np.ndarray) -> float:
    """The middle's gentler slopes over its mean one: a drawing has little between its edges."""
    small = cv2.resize(grey, (SHADING_SIDE, SHADING_SIDE), interpolation=cv2.INTER_AREA)
    middle = slice(SHADING_SIDE // 4, -SHADING_SIDE // 4)
    face = cv2.medianBlur(small, 3)[middle, middle].astype(np.int16)
    slopes = np.sort(abs(face[1:, 1:] - face[:-1, 1:]) + abs(face[1:, 1:] - face[1:, :-1]), None)
    return math.log((slopes[: len(slopes) // 2].mean() + 0.3) / (slopes.mean() + 0.3))


def _blockiness(rgb: np.ndarray) -> float:
    """How much larger the steps between pixels are on a grid of blocks, wherever it starts."""
    if min(rgb.shape[:2]) <= 2 * BLOCK:
        return 0
    grey = cv2.cvtColor(np.ascontiguousarray(rgb), cv2.COLOR_RGB2GRAY)
    ratios = []
    for lines in (grey, cv2.transpose(grey)):
        # Capped, so that the picture's own edges do not pass for a grid.
        steps = cv2.threshold(cv2.absdiff(lines[1:], lines[:-1]), 8, 8, cv2.THRESH_TRUNC)[1]
        whole_blocks = steps[: len(steps) // BLOCK * BLOCK].sum(axis=1, dtype=np.int32)
        phases = np.sort(whole_blocks.reshape(-1, BLOCK).sum(axis=0)) + 1
        ratios.append(phases[-1] / phases[BLOCK // 2])
    return math.log(min(ratios))
