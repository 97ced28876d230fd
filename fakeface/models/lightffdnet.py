"""LightFFDNet v1 and v2, which differ only in their list of filters."""

from typing import Annotated

from keras import KerasTensor, layers
from pydantic import Field

from fakeface.models.parts import TwoClassHead, batch_norm, conv
from fakeface.models.spec import Count, GradientSettings, ModelSpec


class LightSettings(GradientSettings):
    filters: Annotated[list[Count], Field(min_length=1)]


def build(images: KerasTensor, settings: LightSettings) -> KerasTensor:
    # A power of two keeps every pixel value exact in bfloat16.
    x = layers.Rescaling(1 / 128, -1.0, name="pixels")(images)
    for block, filters in enumerate(settings.filters, start=1):
        x = conv(x, filters, 3, f"conv{block}")
        x = layers.ReLU()(batch_norm(f"norm{block}")(x))
        if block < len(settings.filters):
            x = layers.MaxPooling2D()(x)
    return TwoClassHead()(layers.Flatten(name="features")(x))


LIGHTFFDNET = ModelSpec(LightSettings, build)
