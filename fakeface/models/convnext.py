"""The first stages of ConvNeXt-Tiny. Its layers have the names of timm's tensors."""

from typing import Any

import keras
from keras import KerasTensor, layers, ops

from fakeface.models.publishers import timm_hub

WIDTHS = (96, 192, 384)
EXPANSION = 4
STRIDE = 16  # of the last of these stages
CONVNEXT_TINY = timm_hub(
    "convnext_tiny.in12k_ft_in1k",
    "aa096f03029c7f0ec052013f64c819b34f8ad790",
    "a1aefa409b513cf209b085424eb3efffe4e4a9f511491bc2c12ea35209e6bb95",
    str,
)


class ChannelScale(keras.Layer):
    def build(self, input_shape: tuple[int, ...]) -> None:
        self.scale = self.add_weight(shape=input_shape[-1:], initializer="ones", name="scale")

    def call(self, x: Any) -> Any:
        return x * self.scale


def gelu(x: Any) -> Any:
    """Spelt with erf, the form that inference engines know and fuse."""
    return 0.5 * x * (1 + ops.erf(x / 2**0.5))


def normalised(x: KerasTensor, name: str) -> KerasTensor:
    return layers.LayerNormalization(epsilon=1e-6, name=name)(x)


def hidden_maps(pixels: KerasTensor, depths: tuple[int, ...]) -> list[KerasTensor]:
    """The wide layer of each block, for so many blocks of each stage."""
    x = layers.Conv2D(WIDTHS[0], 4, 4, name="stem.0")(pixels)
    x, found = normalised(x, "stem.1"), []
    for stage, (width, depth) in enumerate(zip(WIDTHS, depths, strict=True)):
        if stage:
            x = normalised(x, f"stages.{stage}.downsample.0")
            x = layers.Conv2D(width, 2, 2, name=f"stages.{stage}.downsample.1")(x)
        for block in (f"stages.{stage}.blocks.{index}" for index in range(depth)):
            y = layers.DepthwiseConv2D(7, padding="same", name=f"{block}.conv_dw")(x)
            y = normalised(y, f"{block}.norm")
            y = layers.Conv2D(EXPANSION * width, 1, activation=gelu, name=f"{block}.mlp.fc1")(y)
            found.append(y)
            y = ChannelScale(name=block)(layers.Conv2D(width, 1, name=f"{block}.mlp.fc2")(y))
            x = layers.Add()([x, y])
    return found
