"""Every model, by the name that params.yaml uses."""

import warnings

import keras

from fakeface.errors import UserError, require_known
from fakeface.inference.card import FORMAT_VERSION
from fakeface.models import (
    alexnet,
    darknet,
    googlenet,
    mobilenet,
    resnet,
    texture,
    texture_format_1,
    transfer,
    vgg,
)
from fakeface.models.lightffdnet import LIGHTFFDNET
from fakeface.models.spec import ModelSettings, ModelSpec

MODELS = {
    "lightffdnet_v1": LIGHTFFDNET,
    "lightffdnet_v2": LIGHTFFDNET,
    "mobilenet_v2_transfer": transfer.MOBILENET_V2_TRANSFER,
    "alexnet": alexnet.ALEXNET,
    "vgg16": vgg.VGG16,
    "vgg19": vgg.VGG19,
    "resnet50": resnet.RESNET50,
    "resnet101": resnet.RESNET101,
    "googlenet": googlenet.GOOGLENET,
    "mobilenet_v2": mobilenet.MOBILENET_V2,
    "darknet53": darknet.DARKNET53,
    "efficientnet_b0": mobilenet.EFFICIENTNET_B0,
    "texture": texture.TEXTURE,
}
# Architectures that have changed since models were stored, by name and model format.
EARLIER_BUILDS = {("texture", 1): texture_format_1.build}


def spec_of(name: str) -> ModelSpec:
    require_known(name, MODELS, "model")
    return MODELS[name]


def build_model(
    name: str,
    settings: ModelSettings,
    size: int,
    precision: str = "float32",
    format_version: int = FORMAT_VERSION,
) -> keras.Model:
    """The network in stock Keras layers, with random weights."""
    build = EARLIER_BUILDS.get((name, format_version)) or spec_of(name).build
    previous = keras.config.dtype_policy()
    keras.config.set_dtype_policy(precision if precision == "float32" else f"mixed_{precision}")
    images = keras.Input((size, size, 3), dtype="uint8", name="images")
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return keras.Model(images, build(images, settings), name=name)
    except ValueError as error:
        raise UserError(
            f"{name} cannot be built for images of {size}×{size}. Raise the data set's "
            f"resize.size in params.yaml. Keras says: {error}"
        ) from error
    finally:
        keras.config.set_dtype_policy(previous)
