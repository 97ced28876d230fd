"""Linear models on statistics of two frozen, truncated ImageNet trunks. See docs/texture.md."""

import math
import re
from dataclasses import replace
from typing import Annotated

import keras
from keras import KerasTensor, layers
from pydantic import Field

from fakeface.models.mobilenet import EFFICIENTNET_B0
from fakeface.models.parts import application, imagenet_input
from fakeface.models.resnet import RESNET50, as_published
from fakeface.models.spec import Count, ModelSpec, PretrainedSettings
from fakeface.models.statistics import FaceDeviations, FaceMeans, Gate, Root, WholeMeans

CELL = 32  # pixels
GROUPS = ("resnet_whole", "efficientnet_whole", "means_in_face", "deviations_in_face")
EXPERTS = ("clean", "compressed", "shrunk", "noisy")


class TextureSettings(PretrainedSettings):
    views: Annotated[Count, Field(le=20)]  # of each training image: itself, then degraded copies


def matching(outputs: dict[str, KerasTensor], pattern: str) -> list[KerasTensor]:
    return [tensor for name, tensor in outputs.items() if re.fullmatch(pattern, name)]


def cells(maps: list[KerasTensor], size: int, name: str) -> KerasTensor:
    """The root of every channel's mean in each cell of the image."""
    spans = [CELL // 2 ** round(math.log2(size / x.shape[1])) for x in maps]
    means = [
        layers.AveragePooling2D(span, padding="same", dtype=x.dtype)(x)
        for x, span in zip(maps, spans, strict=True)
    ]
    return Root(dtype="float32", name=name)(layers.Concatenate(dtype="float32")(means))


def build(images: KerasTensor, settings: TextureSettings) -> KerasTensor:
    pixels, size = imagenet_input(images), images.shape[1]
    resnet = application(keras.applications.ResNet50, pixels, as_published)
    # EfficientNet's depthwise convolutions and swish are slower in bfloat16.
    efficientnet = application(
        keras.applications.EfficientNetB0, pixels, lambda config: config.update(dtype="float32")
    )
    early = matching(resnet, r"(conv[23]_block.|conv4_block[12])_(._relu|out)")
    middle = matching(
        efficientnet, r"block([45]._(activation|project_bn)|(4[bc]|5.|6a)_expand_activation)"
    )
    middle_cells = cells(middle, size, "efficientnet_cells")
    groups = [
        WholeMeans(dtype="float32", name=GROUPS[0])(cells(early, size, "resnet_cells")),
        WholeMeans(dtype="float32", name=GROUPS[1])(middle_cells),
        FaceMeans(dtype="float32", name=GROUPS[2])(middle_cells),
        layers.Concatenate(dtype="float32", name=GROUPS[3])(
            [FaceDeviations(dtype="float32")(maps) for maps in middle]
        ),
    ]
    features = layers.Concatenate(dtype="float32", name="features")(groups)
    outputs = layers.Dense(2 * len(EXPERTS), dtype="float32", name="head")(features)
    return Gate(dtype="float32")(outputs)


TEXTURE = ModelSpec(
    TextureSettings,
    build,
    (
        replace(RESNET50.published[0], layers="conv"),
        replace(EFFICIENTNET_B0.published[0], layers="stem|block"),
    ),
    solved=True,
)
