"""Takes each of Adam's steps on several GPUs, with the result that one would give."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from fakeface.data.packed import Packed
from fakeface.errors import UserError
from fakeface.models.registry import build_model
from fakeface.models.spec import Phase
from fakeface.training.gradient import GradientTrainer


@cache
def strategy() -> tf.distribute.Strategy:
    """One for the process: a second would number its exchanges as the first did, and clash."""
    return tf.distribute.MirroredStrategy(tf.config.list_logical_devices("GPU"))


def total(value: Any) -> Any:
    """The sum over all GPUs."""
    return tf.distribute.get_replica_context().all_reduce("SUM", value)


class SharedDropout(keras.Layer):
    """Takes this GPU's rows of the whole batch's mask. Else all GPUs would draw the same mask."""

    def __init__(self, stock: keras.layers.Dropout) -> None:
        super().__init__(dtype=stock.dtype_policy)
        self.stock = stock

    def compute_output_shape(self, input_shape: tuple[int, ...]) -> tuple[int, ...]:
        return input_shape

    def call(self, x: Any) -> Any:
        context = tf.distribute.get_replica_context()
        place, count = context.replica_id_in_sync_group, tf.shape(x)[0]
        counts = total(tf.one_hot(place, context.num_replicas_in_sync) * tf.cast(count, "float32"))
        counts = tf.cast(counts, "int32")
        ones = tf.ones((tf.reduce_sum(counts), *(self.stock.noise_shape or x.shape)[1:]), x.dtype)
        start = tf.reduce_sum(counts[:place])
        return x * self.stock(ones, training=True)[start : start + count]


class SharedLossScale(keras.optimizers.LossScaleOptimizer):
    """Skips a step that overflows on any GPU. Keras looks only at the first."""

    def check_finite(self, grads: list[Any]) -> Any:
        return tf.equal(total(1 - tf.cast(super().check_finite(grads), "float32")), 0)


class DistributedTrainer(GradientTrainer):
    """A mirrored twin takes the steps, so the model that is scored and saved is an ordinary one."""

    @cached_property
    def _twin(self) -> keras.Model:
        with strategy().scope():
            return build_model(self.name, self.settings, self.size, self.runtime.precision)

    def _compiled(self, phase: Phase) -> keras.Model:
        def replay(operation: Any, *inputs: Any, **options: Any) -> Any:
            if isinstance(operation, keras.layers.Dropout):
                return SharedDropout(operation)(*inputs)
            return operation(*inputs, **options)

        for layer, original in zip(self._twin.layers, self.model.layers, strict=True):
            layer.trainable = original.trainable
            if isinstance(layer, keras.layers.BatchNormalization):
                layer.synchronized = True
        with strategy().scope():
            network = keras.models.clone_model(
                self._twin, clone_function=lambda same: same, call_function=replay
            )
            optimizer = self.runtime.optimizer(phase.learning_rate, phase.head_rate_factor)
            if self.runtime.precision == "float16":
                optimizer = SharedLossScale(optimizer)
            optimizer.build(network.trainable_variables)
        network.optimizer = optimizer
        self._steps[network] = self._traced(network, network.trainable_variables)
        return network

    def _traced(self, network: keras.Model, variables: list[keras.Variable]) -> Callable[..., Any]:
        # Keras' own step averages the GPUs' means, which is wrong where their shares differ.
        def on_each(images: Any, labels: Any, batch_size: int) -> Any:
            with tf.GradientTape() as tape:
                logits = tf.cast(network(images, training=True), "float32")
                losses = keras.losses.binary_crossentropy(labels, logits, from_logits=True)
                loss = tf.reduce_sum(losses) / batch_size
                scaled = network.optimizer.scale_loss(loss)
            network.optimizer.apply(tape.gradient(scaled, variables), variables)
            correct = keras.metrics.binary_accuracy(labels, logits, threshold=0.0)
            return tf.stack([loss, tf.reduce_sum(correct) / batch_size])

        def step(*shares: Any) -> Any:
            return strategy().reduce("SUM", strategy().run(on_each, shares), axis=None)

        return tf.function(step, autograph=False)

    def _step(self, images: np.ndarray, labels: np.ndarray) -> list[float]:
        gpus = self.runtime.gpus
        if len(images) < gpus:
            raise UserError(
                f"A batch of {len(images)} cannot be shared among {gpus} GPUs. Lower gpus in "
                f"params.yaml, or raise model.{self.name}.batch_size."
            )
        shares = strategy().experimental_distribute_values_from_function(
            lambda gpu: tuple(
                tf.constant(np.array_split(whole, gpus)[gpu.replica_id_in_sync_group])
                for whole in (images, labels)
            )
        )
        return self._steps[self._network](*shares, len(images)).numpy().tolist()

    def epoch(
        self, data: Packed, random: np.random.Generator, on_step: Callable[[], object]
    ) -> tuple[float, float]:
        pairs = list(zip(self.model.variables, self._twin.variables, strict=True))
        for variable, mirrored in pairs:
            mirrored.assign(variable.numpy())
        means = super().epoch(data, random, on_step)
        for variable, mirrored in pairs:
            variable.assign(mirrored.numpy())
        return means
