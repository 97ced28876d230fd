"""The second paper's model: MobileNet-V2 under a small head, first frozen, then fine-tuned."""

from typing import Annotated

import cv2
import numpy as np
from keras import KerasTensor, layers
from pydantic import Field

from fakeface.models.mobilenet import MOBILENET_BLOCKS, MOBILENET_V2, mobilenet_trunk
from fakeface.models.spec import Count, GradientSettings, ModelSpec, Phase, PretrainedSettings, Rate

Share = Annotated[float, Field(ge=0, lt=1)]


class TransferSettings(GradientSettings, PretrainedSettings):
    dense_units: Count
    dropout: Share
    frozen_share: Annotated[float, Field(gt=0, le=1)]
    fine_tune_blocks: Annotated[Count, Field(lt=len(MOBILENET_BLOCKS))]
    fine_tune_rate: Rate
    rotation: Annotated[float, Field(ge=0, le=180)]
    zoom: Share

    def phases(self, epochs: int) -> list[Phase]:
        frozen = max(1, round(epochs * self.frozen_share))
        top = f"block_{len(MOBILENET_BLOCKS) - self.fine_tune_blocks}_expand"
        return [
            Phase(range(1, frozen + 1), self.learning_rate, first_trained_layer="head_hidden"),
            Phase(range(frozen + 1, epochs + 1), self.fine_tune_rate, first_trained_layer=top),
        ]

    def reported_epochs(self, epochs: int) -> set[int]:
        # The phases depend on `epochs`, so epoch 5 of 10 is not what a 5-epoch run gives.
        return {epochs}

    def augment(self, images: np.ndarray, random: np.random.Generator) -> np.ndarray:
        side = images.shape[1]
        changed = np.empty_like(images)
        for image, target in zip(images, changed, strict=True):
            angle, zoom = random.uniform(-1, 1, 2) * (self.rotation, self.zoom)
            matrix = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, angle, 1 + zoom)
            source = cv2.flip(image, 1) if random.random() < 0.5 else image
            cv2.warpAffine(source, matrix, (side, side), target, borderMode=cv2.BORDER_REFLECT)
        return changed


def build(images: KerasTensor, settings: TransferSettings) -> KerasTensor:
    x = mobilenet_trunk(images)
    x = layers.Dense(settings.dense_units, "relu", dtype="float32", name="head_hidden")(x)
    x = layers.Dropout(settings.dropout, dtype="float32")(x)
    return layers.Dense(1, dtype="float32", name="head")(x)  # the loss applies the sigmoid


MOBILENET_V2_TRANSFER = ModelSpec(
    TransferSettings, build, MOBILENET_V2.published, draws_test_curve=True
)
