"""One model and its optimisers. All trials use it, so each step is traced once."""

from collections.abc import Callable, Iterator
from pathlib import Path

import keras
import numpy as np

from fakeface.models.pretrained import load_published
from fakeface.models.registry import build_model, spec_of
from fakeface.models.spec import ModelSettings, Phase
from fakeface.training.memory import require_memory
from fakeface.training.runtime import Runtime


def batches(count: int, batch_size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """A shuffled epoch. The last batch is filled up from the first: batch norm needs it whole."""
    batch_size = min(batch_size, count)
    order = np.resize(random.permutation(count), (-(-count // batch_size), batch_size))
    return iter(np.sort(order))


class Trainer:
    def __init__(
        self, name: str, settings: ModelSettings, size: int, runtime: Runtime, weights: Path | None
    ) -> None:
        self.name, self.settings, self.size = name, settings, size
        self.runtime, self.weights = runtime, weights
        self.model: keras.Model = None
        self._network: keras.Model = None
        self._networks: dict[Phase, tuple[keras.Model, list[np.ndarray | int]]] = {}

    def start_trial(self, seed: int) -> None:
        """Draws new initial weights, and new seeds for dropout."""
        keras.utils.set_random_seed(seed)
        fresh = build_model(self.name, self.settings, self.size, self.runtime.precision)
        if self.weights and (published := spec_of(self.name).published):
            load_published(fresh, published, self.weights)
        if self.model is None:
            self.model = fresh
            self.learnable_weights = sum(int(np.prod(w.shape)) for w in fresh.trainable_weights)
        else:
            for variable, initial in zip(self.model.variables, fresh.variables, strict=True):
                variable.assign(initial)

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
            # XLA is slower on a CPU, and on a GPU it is not deterministic. JAX has nothing else.
            jit_compile=keras.backend.backend() == "jax",
        )
        optimizer.build(network.trainable_variables)
        return network

    @property
    def state(self) -> list[keras.Variable]:
        return [*self.model.variables, *self._network.optimizer.variables]

    def epoch(
        self,
        images: np.ndarray,
        labels: np.ndarray,
        random: np.random.Generator,
        on_step: Callable[[], object] = lambda: None,
    ) -> tuple[float, float]:
        """The mean loss and accuracy over the epoch's batches."""
        results = []
        for rows in batches(len(images), self.settings.batch_size, random):
            batch = self.settings.augment(np.asarray(images[rows]), random)
            results.append(self._network.train_on_batch(batch, labels[rows, None].astype("f4")))
            on_step()
        loss, accuracy = np.mean(results, axis=0, dtype=np.float64)
        return float(loss), float(accuracy)

    def require_memory(self, count: int) -> None:
        if self.runtime.device == "cpu":
            require_memory(self.model, min(self.settings.batch_size, count))
