"""Batch norm in training, fused with the ReLU and the pooling or the head that follow it."""

from typing import Any, NamedTuple

import tensorflow as tf

from fakeface.training.tuned.fusion import fused, paired, partial_sums, pixel_count, unpaired, wide
from fakeface.training.tuned.pooling import largest, spread


class Line(NamedTuple):
    """A slope and an offset for each channel."""

    slope: tf.Tensor
    offset: tf.Tensor

    def at(self, y: tf.Tensor) -> tf.Tensor:
        return wide(y) * self.slope + self.offset

    def gated(self, y: tf.Tensor, upstream: tf.Tensor) -> tf.Tensor:
        """The gradient before a ReLU that follows the line."""
        return tf.where(self.at(y) > 0, wide(upstream), 0.0)


class Normalised:
    """A batch and its statistics. Each way on has one gradient, which covers the statistics too."""

    def __init__(self, y: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor, epsilon: float) -> None:
        self._inputs = y, gamma, beta
        y, gamma, beta = map(tf.stop_gradient, self._inputs)
        self._count = pixel_count(y)
        self.mean, mean_square = (total / self._count for total in by_channel(powers(y)))
        self.variance = tf.maximum(mean_square - self.mean**2, 0.0)
        self._inverse = tf.math.rsqrt(self.variance + epsilon)
        self._norm = Line(gamma * self._inverse, beta - self.mean * gamma * self._inverse)

    def _back(self, sums: tf.Tensor) -> tuple[Line, tf.Tensor, tf.Tensor]:
        """What reaches y through the statistics, and the gradients of gamma and beta.

        Takes partial sums of the gradient before the ReLU, paired with its products with y.
        """
        of_beta, products = by_channel(sums)
        of_gamma = (products - self.mean * of_beta) * self._inverse
        share = -self._norm.slope / self._count
        slope = share * self._inverse * of_gamma
        return Line(slope, share * of_beta - slope * self.mean), of_gamma, of_beta

    def pooled(self) -> tf.Tensor:
        """Picks each cell's value first, which leaves the rest a quarter of the work."""
        norm = self._norm

        @tf.custom_gradient
        def forward(y: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor) -> Any:
            picked, places = largest(y, norm.slope)

            def gradients(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
                back, *of_norm = self._back(gated_sums(picked, upstream, norm, axis=2))
                return from_pooled(y, picked, places, upstream, norm, back), *of_norm

            return activated(picked, norm), gradients

        return forward(*self._inputs)

    def weighted(self, weights: tf.Tensor) -> tf.Tensor:
        """Each image's weighted sum. Neither the ReLU's output nor its gradient is ever stored."""
        norm = self._norm

        @tf.custom_gradient
        def forward(y: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor, weights: tf.Tensor) -> Any:
            def gradients(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
                upstream = upstream[:, :, None, None]
                of_batch = tf.reduce_sum(gated_sums(y, upstream, norm, axis=0), 0, keepdims=True)
                of_weights, sums = through_weights(of_batch, weights, norm)
                back, *of_norm = self._back(sums)
                return from_weighted(y, weights, upstream, norm, back), *of_norm, of_weights

            return tf.reduce_sum(weighted_sums(y, weights, norm), (1, 2, 3))[:, None], gradients

        return forward(*self._inputs, tf.reshape(weights, (1, *self._inputs[0].shape[1:])))


def by_channel(pairs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    return unpaired(tf.reduce_sum(pairs, (0, 1, 2)))


@fused
def powers(y: tf.Tensor) -> tf.Tensor:
    return partial_sums(lambda y: paired(y, y * y), y)


@fused
def gated_sums(y: tf.Tensor, upstream: tf.Tensor, norm: Line, axis: int) -> tf.Tensor:
    def term(y: tf.Tensor, upstream: tf.Tensor) -> tf.Tensor:
        gated = norm.gated(y, upstream)
        return paired(gated, gated * y)

    return partial_sums(term, y, upstream, axis=axis)


@fused
def activated(y: tf.Tensor, norm: Line) -> tf.Tensor:
    return tf.cast(tf.nn.relu(norm.at(y)), y.dtype)


@fused
def from_pooled(
    y: tf.Tensor, picked: tf.Tensor, places: tf.Tensor, upstream: tf.Tensor, norm: Line, back: Line
) -> tf.Tensor:
    direct = spread(norm.gated(picked, upstream) * norm.slope, places)
    return tf.cast(direct + back.at(y), y.dtype)


@fused
def weighted_sums(y: tf.Tensor, weights: tf.Tensor, norm: Line) -> tf.Tensor:
    return partial_sums(lambda y, weights: tf.nn.relu(norm.at(y)) * weights, y, weights)


@fused
def through_weights(of_batch: tf.Tensor, weights: tf.Tensor, norm: Line) -> tuple[tf.Tensor, ...]:
    """From sums over the batch that lack the weights: their gradient, and the sums with them."""
    gated, products = unpaired(of_batch)
    sums = partial_sums(
        lambda a, b, weight: paired(a * weight, b * weight), gated, products, weights
    )
    return products * norm.slope + gated * norm.offset, sums


@fused
def from_weighted(
    y: tf.Tensor, weights: tf.Tensor, upstream: tf.Tensor, norm: Line, back: Line
) -> tf.Tensor:
    return tf.cast(norm.gated(y, upstream * weights) * norm.slope + back.at(y), y.dtype)
