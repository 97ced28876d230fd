"""The LightFFDNets paper's baselines: an ImageNet trunk and a new head, all retrained."""

from collections.abc import Callable

from keras import KerasTensor

from fakeface.models.parts import TwoClassHead
from fakeface.models.spec import (
    GradientSettings,
    ModelSpec,
    Phase,
    PretrainedSettings,
    Published,
    Rate,
)


class BaselineSettings(GradientSettings, PretrainedSettings):
    head_rate_factor: Rate

    def phases(self, epochs: int) -> list[Phase]:
        return [Phase(range(1, epochs + 1), self.learning_rate, self.head_rate_factor)]


def baseline(
    trunk: Callable[[KerasTensor], KerasTensor],
    published: Published,
    faster_in_bfloat16: bool = True,
) -> ModelSpec:
    def build(images: KerasTensor, settings: BaselineSettings) -> KerasTensor:
        return TwoClassHead(dtype="float32")(trunk(images))

    return ModelSpec(BaselineSettings, build, (published,), faster_in_bfloat16)
