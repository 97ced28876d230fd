"""A convolution, its batch norm and what follows them, computed as one layer."""

from typing import Any

import tensorflow as tf
from keras import layers

from fakeface.training.tuned.convolution import convolution, pooled_convolution, suits_winograd
from fakeface.training.tuned.depthwise import depthwise_convolution
from fakeface.training.tuned.fusion import pixel_count
from fakeface.training.tuned.layers import Tuned, contrast, logits, raw
from fakeface.training.tuned.moments import output_moments
from fakeface.training.tuned.normalising import Normalised
from fakeface.training.tuned.winograd import winograd


class ConvBlock(Tuned):
    """Convolution and batch norm, with any padding before, and any ReLU and pooling after."""

    def call(self, x: tf.Tensor, training: bool = False) -> tf.Tensor:
        conv, norm = self.conv, self.norm
        x, kernel = self.narrow(x), tf.convert_to_tensor(raw(conv.kernel))
        if pad := self.part(layers.ZeroPadding2D):
            x = tf.pad(x, [(0, 0), *pad.padding, (0, 0)])
        bias = raw(conv.bias) if conv.use_bias else None
        if not (training and norm.trainable):
            mean = raw(norm.moving_mean) if bias is None else raw(norm.moving_mean) - bias
            return self.with_known(x, kernel, mean, raw(norm.moving_variance))
        y, mean, variance = self.with_batch(x, kernel)
        # Batch norm subtracts the bias again, so only the moving mean ever sees it.
        mean = mean if bias is None else mean + bias
        for moving, value in ((norm.moving_mean, mean), (norm.moving_variance, variance)):
            raw(moving).assign_sub((raw(moving) - value) * (1 - norm.momentum))
        return y

    def with_known(self, x: tf.Tensor, kernel: tf.Tensor, mean: Any, variance: Any) -> tf.Tensor:
        kernel, shift = self.folded(kernel, mean, variance)
        y = tf.nn.bias_add(self.convolve(x, kernel), shift)
        return self.pool(self.activate(y))  # oneDNN fuses bias and ReLU into the convolution

    def with_batch(self, x: tf.Tensor, kernel: tf.Tensor) -> tuple[tf.Tensor, ...]:
        """The output, and the batch's mean and variance."""
        if moments := output_moments(x, self.conv, kernel):
            kernel, shift = self.folded(kernel, *moments)
            if self.is_pooled_convolution():
                return pooled_convolution(x, self.narrow(kernel), shift), *moments
            y = tf.nn.bias_add(self.pool(self.convolve(x, kernel)), shift)
            return self.activate(y), *moments
        y = self.convolve_in_training(x, kernel)
        if self.is_pooled_convolution() and not (y.shape[1] % 2 or y.shape[2] % 2):
            batch = self.normalised(y)
            return batch.pooled(), batch.mean, batch.variance
        count = pixel_count(y)
        y, mean, unbiased = tf.compat.v1.nn.fused_batch_norm(
            y, raw(self.norm.gamma), self.beta(), epsilon=self.norm.epsilon
        )
        return self.activate(self.pool(y)), mean, unbiased * ((count - 1) / count)

    @property
    def conv(self) -> Any:
        return self.part(layers.Conv2D | layers.DepthwiseConv2D)

    @property
    def norm(self) -> Any:
        return self.part(layers.BatchNormalization)

    def beta(self) -> tf.Tensor:
        beta = raw(self.norm.beta)
        # The bias has a gradient of zero. Keras warns of a variable that has none.
        return beta + 0 * raw(self.conv.bias) if self.conv.use_bias else beta

    def normalised(self, y: tf.Tensor) -> Normalised:
        gamma, beta = map(tf.convert_to_tensor, (raw(self.norm.gamma), self.beta()))
        return Normalised(y, gamma, beta, self.norm.epsilon)

    def folded(self, kernel: tf.Tensor, mean: Any, variance: Any) -> tuple[tf.Tensor, tf.Tensor]:
        """Batch norm with known statistics is only a change of the kernel and the bias."""
        scale = raw(self.norm.gamma) * tf.math.rsqrt(variance + self.norm.epsilon)
        shift = self.narrow(self.beta() - mean * scale)
        is_depthwise = isinstance(self.conv, layers.DepthwiseConv2D)
        return kernel * (scale[:, None] if is_depthwise else scale), shift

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

    def convolve_in_training(self, x: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
        """Scoring does without Winograd, which rounds more."""
        return winograd(x, kernel) if suits_winograd(self.conv) else self.convolve(x, kernel)

    def pool(self, x: tf.Tensor) -> tf.Tensor:
        """Commutes with ReLU, and leaves it a quarter of the values."""
        pool = self.part(layers.MaxPooling2D)
        return pool.call(x) if pool else x

    def activate(self, x: tf.Tensor) -> tf.Tensor:
        relu = self.part(layers.ReLU)
        return relu.call(x) if relu else x


class LastBlock(ConvBlock):
    """A block that ends in a plain ReLU, with the flattening and the head after it."""

    def with_known(self, x: tf.Tensor, kernel: tf.Tensor, mean: Any, variance: Any) -> tf.Tensor:
        y = super().with_known(x, kernel, mean, variance)
        return logits(self.stock[-1], tf.reshape(y, (-1, y.shape[1:].num_elements())))

    def with_batch(self, x: tf.Tensor, kernel: tf.Tensor) -> tuple[tf.Tensor, ...]:
        batch = self.normalised(self.convolve_in_training(x, kernel))
        weights, bias = contrast(self.stock[-1])
        return self.narrow(batch.weighted(weights) + bias), batch.mean, batch.variance
