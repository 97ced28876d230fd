"""The top-level params that training reads."""

from typing import Annotated, Literal

from pydantic import Field

from fakeface.models.spec import Count
from fakeface.params import Settings


class DeviceSettings(Settings):
    device: Literal["auto", "cpu", "gpu"]
    precision: Literal["auto", "float32", "bfloat16", "float16"]


class TrainingSettings(DeviceSettings):
    gpus: Count = 1
    epochs: Count
    trials: Count
    seed: Annotated[int, Field(strict=True, ge=0)]
