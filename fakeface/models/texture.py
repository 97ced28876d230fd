"""Linear models on statistics of a frozen, truncated ImageNet trunk. See docs/texture.md."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np
from keras import KerasTensor, layers
from pydantic import Field

from fakeface.models.convnext import CONVNEXT_TINY, EXPANSION, STRIDE, WIDTHS, hidden_maps
from fakeface.models.parts import imagenet_input
from fakeface.models.spec import Count, ModelSpec, PretrainedSettings
from fakeface.models.statistics import FaceMeans, FacePeaks, Gate, Root, WholeMeans

CELL = 32  # pixels
DEPTHS = (3, 3, 6)
CHANNELS = (EXPANSION * np.repeat(WIDTHS, DEPTHS)).tolist()  # of each block
LATE = slice(-DEPTHS[-1], None)  # the blocks that know the parts of a face
GROUPS = ("whole", "means_in_face", "peaks_in_face")
EXPERTS = ("clean", "compressed", "shrunk", "noisy")


class TextureSettings(PretrainedSettings):
    views: Annotated[Count, Field(le=20)]  # of each training image: itself, then degraded copies


def cells(maps: list[KerasTensor], size: int, name: str | None = None) -> KerasTensor:
    """The root of every channel's mean in each cell of the image."""
    spans = [CELL // 2 ** round(math.log2(size / x.shape[1])) for x in maps]
    means = [
        layers.AveragePooling2D(span, padding="same", dtype=x.dtype)(x)
        for x, span in zip(maps, spans, strict=True)
    ]
    return Root(dtype="float32", name=name)(layers.Concatenate(dtype="float32")(means))


def build(images: KerasTensor, settings: TextureSettings) -> KerasTensor:
    pixels = imagenet_input(images)
    if margin := images.shape[1] % STRIDE:  # or the stages would differ in their cells
        pixels = layers.Cropping2D([(margin // 2, margin - margin // 2)] * 2)(pixels)
    maps = hidden_maps(pixels, DEPTHS)
    grid = cells(maps, pixels.shape[1], "cells")
    peaks = [layers.MaxPooling2D(CELL // STRIDE, padding="same")(x) for x in maps[LATE]]
    groups = [
        WholeMeans(dtype="float32", name=GROUPS[0])(grid),
        FaceMeans(dtype="float32", name=GROUPS[1])(grid[..., -sum(CHANNELS[LATE]) :]),
        Root(dtype="float32", name=GROUPS[2])(FacePeaks()(layers.Concatenate()(peaks))),
    ]
    features = layers.Concatenate(dtype="float32", name="features")(groups)
    outputs = layers.Dense(2 * len(EXPERTS), dtype="float32", name="head")(features)
    return Gate(dtype="float32")(outputs)


TEXTURE = ModelSpec(
    TextureSettings, build, (replace(CONVNEXT_TINY, layers="stem|stages"),), solved=True
)
