"""`texture` as model format 1 stores it: on ResNet-50 and EfficientNet-B0. It is only loaded."""

import re
from typing import Any

import keras
from keras import KerasTensor, layers, ops

from fakeface.models.parts import application, imagenet_input
from fakeface.models.resnet import as_published
from fakeface.models.statistics import EYES_NOSE_MOUTH, FaceMeans, Gate, WholeMeans, window_means
from fakeface.models.texture import cells


class FaceDeviations(keras.Layer):
    def call(self, maps: Any) -> Any:
        mean, square = (window_means(x, EYES_NOSE_MOUTH) for x in (maps, ops.square(maps)))
        return ops.sqrt(ops.sqrt(ops.relu(square - ops.square(mean))))


def matching(outputs: dict[str, KerasTensor], pattern: str) -> list[KerasTensor]:
    return [tensor for name, tensor in outputs.items() if re.fullmatch(pattern, name)]


def build(images: KerasTensor, settings: object) -> KerasTensor:
    pixels, size = imagenet_input(images), images.shape[1]
    resnet = application(keras.applications.ResNet50, pixels, as_published)
    efficientnet = application(
        keras.applications.EfficientNetB0, pixels, lambda config: config.update(dtype="float32")
    )
    early = matching(resnet, r"(conv[23]_block.|conv4_block[12])_(._relu|out)")
    middle = matching(
        efficientnet, r"block([45]._(activation|project_bn)|(4[bc]|5.|6a)_expand_activation)"
    )
    middle_cells = cells(middle, size)
    groups = [
        WholeMeans(dtype="float32")(cells(early, size)),
        WholeMeans(dtype="float32")(middle_cells),
        FaceMeans(dtype="float32")(middle_cells),
        *(FaceDeviations(dtype="float32")(maps) for maps in middle),
    ]
    features = layers.Concatenate(dtype="float32", name="features")(groups)
    return Gate(dtype="float32")(layers.Dense(8, dtype="float32", name="head")(features))
