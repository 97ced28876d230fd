"""Training by Adam's steps. All trials share the compiled steps, so each is traced once."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import keras
import numpy as np

from fakeface.data.packed import Packed
from fakeface.data.parallel import run_ahead
from fakeface.models.spec import GradientSettings, Phase
from fakeface.training.memory import require_memory
from fakeface.training.runtime import use_xla
from fakeface.training.trainer import Trainer


def batches(count: int, batch_size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """A shuffled epoch. The last batch is filled up from the first: batch norm needs it whole."""
    batch_size = min(batch_size, count)
    order = np.resize(random.permutation(count), (-(-count // batch_size), batch_size))
    return iter(np.sort(order))


class GradientTrainer(Trainer):
    settings: GradientSettings

    @cached_property
    def _networks(self) -> dict[Phase, tuple[keras.Model, list[np.ndarray | int]]]:
        return {}

    @cached_property
    def _steps(self) -> dict[keras.Model, Callable[..., Any]]:
        return {}

    def steps(self, images: int) -> int:
        return -(-images // self.settings.batch_size)

    def start_phase(self, phase: Phase) -> None:
        """Freezes what the phase freezes, and sets its optimiser to the start."""
        if phase.first_trained_layer:
            first = self.model.layers.index(self.model.get_layer(phase.first_trained_layer))
            for index, layer in enumerate(self.model.layers):
                is_norm = isinstance(layer, keras.layers.BatchNormalization)
                layer.trainable = index >= first and not is_norm
        if phase not in self._networks:
            network = self._compiled(phase)
            # Adam's moments start at zero. Only the scalars, such as the rate, need remembering.
            start = [0 if v.ndim else v.numpy() for v in network.optimizer.variables]
            self._networks[phase] = network, start
        self._network, start = self._networks[phase]
        for variable, value in zip(self._network.optimizer.variables, start, strict=True):
            variable.assign(np.full(variable.shape, value, variable.dtype))

    def _compiled(self, phase: Phase) -> keras.Model:
        network = self.runtime.network(self.model)
        optimizer = self.runtime.optimizer(phase.learning_rate, phase.head_rate_factor)
        if self.runtime.precision == "float16":
            optimizer = keras.optimizers.LossScaleOptimizer(optimizer)
        network.compile(
            optimizer,
            keras.losses.BinaryCrossentropy(from_logits=True),
            metrics=[keras.metrics.BinaryAccuracy(threshold=0.0)],
            jit_compile=use_xla(),
        )
        optimizer.build(network.trainable_variables)
        self._steps[network] = self.runtime.step(network)
        return network

    def _step(self, images: np.ndarray, labels: np.ndarray) -> list[float]:
        """Gives the batch's loss and accuracy."""
        return self._steps[self._network](images, labels)

    @property
    def state(self) -> list[keras.Variable]:
        return [*self.model.variables, *self._network.optimizer.variables]

    def epoch(
        self, data: Packed, random: np.random.Generator, on_step: Callable[[], object]
    ) -> tuple[float, float]:
        images, labels = data.images("train"), data.labels("train").astype(np.float32)
        if self.runtime.device == "cpu" and not self._network.optimizer.iterations.numpy():
            require_memory(self.model, min(self.settings.batch_size, len(images)))

        def read(rows: np.ndarray) -> np.ndarray:
            return self.settings.augment(np.asarray(images[rows]), random)

        results, order = [], list(batches(len(images), self.settings.batch_size, random))
        # On one thread, so that the random draws keep their order.
        for rows, batch in run_ahead(
            read, order, len(order), None, unit="", max_threads=1, ahead=1
        ):
            results.append(self._step(batch.result(), labels[rows, None]))
            on_step()
        loss, accuracy = np.array(results, np.float64).mean(axis=0)
        return float(loss), float(accuracy)
