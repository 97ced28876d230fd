"""Keras' training step, without the Python that `train_on_batch` runs around each."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf


def traced_step(network: keras.Model) -> Callable[[np.ndarray, np.ndarray], list[float]]:
    @tf.function(autograph=False)
    def step(images: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
        results = network.train_step((images, labels))
        network.reset_metrics()  # afterwards, because the first step creates them
        return tf.stack([results["loss"], results["binary_accuracy"]])

    return lambda images, labels: step(images, labels).numpy().tolist()
