"""Times training steps beside the same network in stock Keras layers, with Keras' own Adam."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Row, interleaved, seconds, write_noise
from fakeface import params
from fakeface.data.packed import Packed
from fakeface.errors import UserError
from fakeface.models import keras
from fakeface.models.registry import build_model, spec_of
from fakeface.models.spec import GradientSettings
from fakeface.training.gradient import GradientTrainer
from fakeface.training.runtime import choose_runtime
from fakeface.training.settings import DeviceSettings

Work = Callable[[], object]
STOCK = "stock Keras, float32"


@cache
def peak(precision: str) -> float:
    """FLOP/s of the fastest of several large products in oneDNN, which also runs the models."""
    import tensorflow as tf

    side = 3072
    matrix = tf.cast(np.random.default_rng(0).standard_normal((side, side), np.float32), precision)
    product = tf.function(lambda x: tf.matmul(x, x)[0, 0], autograph=False)
    return 2 * side**3 / min(seconds(lambda: product(matrix).numpy()) for _ in range(8))


def operations(model: keras.Model) -> int:
    """An image's FLOPs in direct convolutions and dense layers: forward, and two gradients."""
    forward = [
        2 * math.prod(layer.kernel.shape) * math.prod(layer.output.shape[1:-1])
        for layer in model.layers
        if hasattr(layer, "kernel")
    ]
    return 3 * sum(forward) - forward[0]  # the pixels need no gradient


class Steps:
    """A round of steps of one model, and the ways to take them."""

    def __init__(self, name: str, size: int, batch: int, steps: int) -> None:
        settings = params.load(spec_of(name).settings, "model", name)
        if not isinstance(settings, GradientSettings):
            raise UserError(f"{name} takes no training steps. The part whole_runs times it.")
        self.name, self.size, self.count = name, size, batch * steps
        self.settings = settings.model_copy(update={"batch_size": batch})
        self._folder = TemporaryDirectory()
        write_noise(Path(self._folder.name), (self.count, 1, 1), size)
        self.data = Packed(Path(self._folder.name))

    def stock(self, precision: str) -> Work:
        images, labels = np.array(self.data.images("train")), self.data.labels("train")[:, None]
        model = build_model(self.name, self.settings, self.size, precision)
        loss = keras.losses.BinaryCrossentropy(from_logits=True)
        model.compile(keras.optimizers.Adam(self.settings.learning_rate), loss)
        steps = np.arange(self.count).reshape(-1, self.settings.batch_size)
        return lambda: [model.train_on_batch(images[rows], labels[rows]) for rows in steps]

    def ours(self, precision: str) -> GradientTrainer:
        wanted = params.parse(DeviceSettings, {"device": "cpu", "precision": precision})
        runtime = choose_runtime(wanted, spec_of(self.name))
        trainer = GradientTrainer(self.name, self.settings, self.size, runtime, {})
        trainer.start_trial(0)
        trainer.start_phase(self.settings.phases(1)[0])
        return trainer

    def compare(
        self, pairs: list[tuple[str, str]], peers: dict[str, Work], rounds: int
    ) -> Iterator[Row]:
        """`pairs` holds a precision of ours, and the usual way to show beside it."""
        trainers = {precision: self.ours(precision) for precision in dict(pairs)}
        stock = {f"stock Keras, {precision}": precision for precision in ("float32", "bfloat16")}
        shown = {usual for _, usual in pairs}
        contenders = peers | {name: self.stock(stock[name]) for name in stock if name in shown}
        for precision, trainer in trainers.items():
            random = np.random.default_rng(0)
            contenders[precision] = partial(trainer.epoch, self.data, random, lambda: None)
        times = {name: time / self.count for name, time in interleaved(contenders, rounds).items()}
        for precision, usual in pairs:
            used = trainers[precision].runtime.precision
            share = operations(trainers[precision].model) / times[precision] / peak(used)
            yield Row(
                f"`{self.name}`, {used}",
                f"{self.size}×{self.size}, batch {self.settings.batch_size}",
                usual,
                1000 * times[usual] if usual in times else None,
                1000 * times[precision],
                "ms an image",
                f"{share:.0%} of the peak, {peak(used) / 1e9:,.0f} GFLOP/s",
            )
        self._folder.cleanup()
        keras.backend.clear_session()
