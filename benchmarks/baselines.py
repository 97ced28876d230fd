"""Training steps of the baselines

Measured as the LightFFDNets' steps are, in the precision that `auto` chooses, one step a round.
"""

from collections.abc import Iterator

from benchmarks.steps import STOCK, Steps
from benchmarks.timing import Row
from fakeface.models.registry import MODELS

TIMED_ELSEWHERE = ("lightffdnet_v1", "lightffdnet_v2", "mobilenet_v2_transfer", "texture")


def rows(smoke: bool = False, models: list[str] | None = None) -> Iterator[Row]:
    baselines = [name for name in MODELS if name not in TIMED_ELSEWHERE]
    size, batch = (64, 2) if smoke else (224, 16)
    for name in models or (["googlenet"] if smoke else baselines):
        yield from Steps(name, size, batch, 1).compare([("auto", STOCK)], {}, 1 if smoke else 2)
