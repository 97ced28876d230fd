"""Layers that compute what a few stock layers do, on those layers' own variables."""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from fakeface.training.tuned.convolution import (
    convolution,
    depthwise_convolution,
    pooled_convolution,
)
from fakeface.training.tuned.moments import output_moments


class Tuned(keras.Layer):
    """Stands in for `stock`, a run of layers that each feed only the next."""

    def __init__(self, *stock: keras.Layer) -> None:
        super().__init__(dtype=stock[0].dtype_policy, autocast=False, name=f"{stock[0].name}_tuned")
        self.stock = list(stock)
        self.built = True

    def compute_output_spec(self, x: Any, **options: Any) -> Any:
        shape = x.shape
        for layer in self.stock:
            shape = layer.compute_output_shape(shape)
        return keras.KerasTensor(shape, self.compute_dtype)

    def part(self, kind: Any) -> Any:
        return next((layer for layer in self.stock if isinstance(layer, kind)), None)

    def narrow(self, tensor: Any) -> tf.Tensor:
        return tf.cast(tensor, self.compute_dtype)


def raw(variable: keras.Variable) -> tf.Variable:
    """In float32: inside a mixed-precision layer, Keras hands out rounded copies."""
    return variable._value


class ConvBlock(Tuned):
    """Convolution and batch norm, with any padding before, and any ReLU and pooling after."""

    def call(self, x: tf.Tensor, training: bool = False) -> tf.Tensor:
        conv, norm = self.conv, self.part(layers.BatchNormalization)
        x, kernel = self.narrow(x), tf.convert_to_tensor(raw(conv.kernel))
        if pad := self.part(layers.ZeroPadding2D):
            x = tf.pad(x, [(0, 0), *pad.padding, (0, 0)])
        bias = raw(conv.bias) if conv.use_bias else None
        if not (training and norm.trainable):
            mean = raw(norm.moving_mean) if bias is None else raw(norm.moving_mean) - bias
            return self.folded(x, kernel, mean, raw(norm.moving_variance), pool_first=False)
        if moments := output_moments(x, conv, kernel):
            mean, variance = moments
            y = self.folded(x, kernel, mean, variance, pool_first=True)
        else:
            y = self.convolve(x, kernel)
            count = tf.cast(tf.size(y) // y.shape[-1], tf.float32)
            y, mean, unbiased = tf.compat.v1.nn.fused_batch_norm(
                y, raw(norm.gamma), self.beta(), epsilon=norm.epsilon
            )
            variance = unbiased * ((count - 1) / count)
            y = self.activate(self.pool(y))
        # Batch norm subtracts the bias again, so only the moving mean ever sees it.
        mean = mean if bias is None else mean + bias
        for moving, value in ((norm.moving_mean, mean), (norm.moving_variance, variance)):
            raw(moving).assign_sub((raw(moving) - value) * (1 - norm.momentum))
        return y

    @property
    def conv(self) -> Any:
        return self.part(layers.Conv2D | layers.DepthwiseConv2D)

    def beta(self) -> tf.Tensor:
        beta = raw(self.part(layers.BatchNormalization).beta)
        # The bias has a gradient of zero. Keras warns of a variable that has none.
        return beta + 0 * raw(self.conv.bias) if self.conv.use_bias else beta

    def folded(self, x: Any, kernel: Any, mean: Any, variance: Any, pool_first: bool) -> tf.Tensor:
        """Batch norm with known statistics is only a change of the kernel and the bias."""
        norm = self.part(layers.BatchNormalization)
        scale = raw(norm.gamma) * tf.math.rsqrt(variance + norm.epsilon)
        shift = self.narrow(self.beta() - mean * scale)
        is_depthwise = isinstance(self.conv, layers.DepthwiseConv2D)
        kernel *= scale[:, None] if is_depthwise else scale
        if pool_first and self.is_pooled_convolution():
            return pooled_convolution(x, self.narrow(kernel), shift)
        y = self.convolve(x, kernel)
        if pool_first:
            return self.activate(tf.nn.bias_add(self.pool(y), shift))
        return self.pool(self.activate(tf.nn.bias_add(y, shift)))  # oneDNN fuses these three

    def is_pooled_convolution(self) -> bool:
        relu, pool = self.part(layers.ReLU), self.part(layers.MaxPooling2D)
        return (
            bool(relu and pool and relu.max_value is None)
            and (pool.pool_size, pool.strides, pool.padding) == ((2, 2), (2, 2), "valid")
            and self.conv.padding == "same"
        )

    def convolve(self, x: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
        conv, padding = self.conv, self.conv.padding.upper()
        strides = [1, *conv.strides, 1]
        if isinstance(conv, layers.DepthwiseConv2D):
            return depthwise_convolution(x, self.narrow(kernel), strides, padding)
        return convolution(x, self.narrow(kernel), strides, padding)

    def pool(self, x: tf.Tensor) -> tf.Tensor:
        """Commutes with ReLU, and leaves it a quarter of the values."""
        pool = self.part(layers.MaxPooling2D)
        return pool.call(x) if pool else x

    def activate(self, x: tf.Tensor) -> tf.Tensor:
        relu = self.part(layers.ReLU)
        return relu.call(x) if relu else x


class Head(Tuned):
    """Subtracts the two classes' weights, not their outputs: half the work, and less rounding."""

    def call(self, x: tf.Tensor) -> tf.Tensor:
        kernel, bias = raw(self.stock[0].kernel), raw(self.stock[0].bias)
        pairs = math.gcd(kernel.shape[0], 16)  # a row of one pair does not vectorise
        contrasts = np.kron(np.eye(pairs), [[-1], [1]]).astype(np.float32)
        weights = self.narrow(tf.reshape(tf.reshape(kernel, (-1, 2 * pairs)) @ contrasts, (1, -1)))
        logits = tf.matmul(self.narrow(x), weights, transpose_b=True)
        return self.narrow(tf.cast(logits, tf.float32) + (bias[1] - bias[0]))


class Pixels(Tuned):
    """Rescales whole rows: broadcasting over three channels does not vectorise."""

    def call(self, images: tf.Tensor) -> tf.Tensor:
        width, channels = images.shape[2:]
        scale, offset = (
            self.narrow(tf.reshape(tf.broadcast_to(value, (width, channels)), [-1]))
            for value in (self.stock[0].scale, self.stock[0].offset)
        )
        rows = self.narrow(tf.reshape(images, (-1, width * channels)))
        return tf.reshape(tf.nn.bias_add(rows * scale, offset), (-1, *images.shape[1:]))
