"""In float32, the tuned path computes what stock Keras does."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from modelling import STOCK, TUNED, default_settings, pictures

from fakeface.models.registry import build_model
from fakeface.training.tuned.blocks import ConvBlock
from fakeface.training.tuned.convolution import convolution
from fakeface.training.tuned.depthwise import depthwise_convolution
from fakeface.training.tuned.layers import WideConvolution
from fakeface.training.tuned.rewrite import tune
from fakeface.training.tuned.winograd import winograd

LOSS = keras.losses.BinaryCrossentropy(from_logits=True)


def assert_close(ours, theirs, tolerance, name=""):
    ours, theirs = np.asarray(ours, np.float64), np.asarray(theirs, np.float64)
    assert np.linalg.norm(ours - theirs) <= tolerance * np.linalg.norm(theirs) + 1e-5, name


def one_step(network, model, images, labels):
    """Outputs, gradients and moving statistics; the model is left as it was."""
    before = model.get_weights()
    inferred = network(images, training=False)
    with tf.GradientTape() as tape:
        logits = network(images, training=True)
        loss = LOSS(labels, logits)
    weights = model.trainable_weights
    found = dict(zip([w.path for w in weights], tape.gradient(loss, weights), strict=True))
    found |= {w.path: w.numpy() for w in model.non_trainable_weights}
    model.set_weights(before)
    return found | {"training": logits, "inference": inferred}


def assert_matches_stock(model, size, tolerance):
    random = np.random.default_rng(0)
    for weight in model.weights:  # so that no scale is 1 and no shift is 0
        if len(weight.shape) == 1:
            weight.assign(weight + random.uniform(0.05, 0.3, weight.shape).astype("f4"))
        if weight.name == "gamma":  # pooling before batch norm would fail on a negative one
            weight.assign(weight * random.choice([-1, 1], weight.shape).astype("f4"))
    images, labels = pictures(6, size), np.float32([[0], [1]] * 3)
    tuned = tune(model)
    assert not any(isinstance(x, keras.layers.BatchNormalization) for x in tuned.layers)
    ours, theirs = (one_step(network, model, images, labels) for network in (tuned, model))
    for name, value in theirs.items():
        if name.startswith("conv") and name.endswith("bias"):  # zero, but for rounding
            assert np.abs(ours[name] - value).max() < 1e-3
        else:
            assert_close(ours[name], value, tolerance, name)


@pytest.mark.parametrize(
    ("filters", "size"),
    [
        ([32, 64], 32),
        ([8, 16, 128, 32, 64], 48),  # Winograd, and a last grid of 3
        ([8, 8], 30),
        ([3, 4, 5], 32),
        ([4, 4, 4, 4], 34),  # pooling that drops a row
        ([4], 16),
    ],
)
def test_lightffdnet_matches_stock_layers(filters, size):
    keras.utils.set_random_seed(0)
    settings = default_settings("lightffdnet_v1", filters=filters)
    assert_matches_stock(build_model("lightffdnet_v1", settings, size), size, 1e-3)


@pytest.mark.parametrize("frozen_norms", [False, True])
def test_blocks_of_the_baselines_match_stock_layers(frozen_norms):
    keras.utils.set_random_seed(0)
    layers = keras.layers

    def normed(layer, x):
        return layers.BatchNormalization(momentum=0.9, trainable=not frozen_norms)(layer(x))

    images = keras.Input((33, 33, 3), dtype="uint8")
    x = layers.Rescaling([0.01, 0.02, 0.03], [-1.0, -2.0, -3.0])(images)
    x = normed(layers.Conv2D(8, 7, 2, use_bias=False), layers.ZeroPadding2D(3)(x))
    skip = layers.ReLU()(x)
    x = layers.ReLU(6.0)(normed(layers.Conv2D(48, 1, use_bias=False), skip))
    x = layers.ReLU(6.0)(normed(layers.DepthwiseConv2D(3, padding="same", use_bias=False), x))
    x = layers.Add()([skip, normed(layers.Conv2D(8, 1, use_bias=False), x)])
    x = normed(layers.DepthwiseConv2D(5, 2, use_bias=False), layers.ZeroPadding2D(2)(x))
    x = layers.Activation("swish")(x)
    x = normed(layers.DepthwiseConv2D(5, padding="same", use_bias=False), x)
    x = normed(layers.DepthwiseConv2D(7, 2, padding="same", use_bias=False), x)
    x = layers.LeakyReLU(0.01)(normed(layers.Conv2D(16, 1, 2, use_bias=False), x))
    assert_matches_stock(keras.Model(images, layers.Dense(1)(layers.Flatten()(x))), 33, 1e-3)


@pytest.mark.parametrize(
    ("tuned", "stock", "filters", "stride", "padding", "side"),
    [
        (convolution, tf.nn.conv2d, 4, 1, "SAME", 7),
        (convolution, tf.nn.conv2d, 256, 1, "SAME", 16),
        (convolution, tf.nn.conv2d, 4, 2, "VALID", 16),
        (depthwise_convolution, tf.nn.depthwise_conv2d, 1, 2, "VALID", 16),
    ],
)
def test_gradients_of_our_own_in_bfloat16(tuned, stock, filters, stride, padding, side):
    shapes = [(2, side, side, 8), (3, 3, 8, filters)]
    inputs = [tf.random.stateless_normal(shape, (1, 2)) for shape in shapes]
    found = []
    for convolve, dtype in ((tuned, tf.bfloat16), (stock, tf.float32)):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            y = convolve(*(tf.cast(t, dtype) for t in inputs), [1, stride, stride, 1], padding)
            loss = tf.cast(y, tf.float32) ** 2
        found.append(tape.gradient(loss, inputs))
    for ours, theirs in zip(*found, strict=True):
        assert_close(ours, theirs, 0.02)


def test_a_wide_convolution_without_batch_norm_matches_the_stock_layer():
    keras.utils.set_random_seed(0)
    images = keras.Input((6, 6, 3), dtype="uint8")
    x = keras.layers.Rescaling(1 / 255)(images)
    for name in ("narrow", "wide"):
        x = keras.layers.Conv2D(128, 3, padding="same", activation="relu", name=name)(x)
    model = keras.Model(images, keras.layers.Dense(1)(keras.layers.Flatten()(x)))
    assert sum(isinstance(layer, WideConvolution) for layer in tune(model).layers) == 1
    assert_matches_stock(model, 6, 1e-3)


@pytest.mark.parametrize(("dtype", "tolerance"), [(tf.float32, 1e-5), (tf.bfloat16, 0.01)])
@pytest.mark.parametrize("sides", [(2, 2), (4, 10)])
def test_winograd_is_a_convolution(dtype, tolerance, sides):
    shapes = [(3, *sides, 32), (3, 3, 32, 24), (3, *sides, 24)]
    x, kernel, upstream = (tf.random.stateless_normal(s, (n, 0)) for n, s in enumerate(shapes))
    found = []
    for convolve in (
        lambda: tf.cast(winograd(tf.cast(x, dtype), kernel), tf.float32),
        lambda: tf.nn.conv2d(x, kernel, 1, "SAME"),
    ):
        with tf.GradientTape() as tape:
            tape.watch([x, kernel])
            y = convolve()
        found.append([y, *tape.gradient(y, [x, kernel], upstream)])
    for ours, theirs in zip(*found, strict=True):
        assert_close(ours, theirs, tolerance)


def test_flat_pictures_and_a_batch_of_many_match_stock_layers():
    """Most cells tie, and the batch is longer than XLA's part of its sums."""
    keras.utils.set_random_seed(0)
    model = build_model("lightffdnet_v1", default_settings("lightffdnet_v1", filters=[4] * 3), 16)
    images = np.broadcast_to(pictures(34, 16)[:, :1, :1], (34, 16, 16, 3))
    labels = np.float32([[0], [1]] * 17)
    ours, theirs = (one_step(network, model, images, labels) for network in (tune(model), model))
    for name in ("training", "head/kernel", "norm2/gamma", "conv2/kernel", "conv1/kernel"):
        assert_close(ours[name], theirs[name], 0.01, name)


def test_a_convolution_with_other_options_stays_stock():
    images = keras.Input((8, 8, 4))
    x = keras.layers.BatchNormalization()(keras.layers.Conv2D(4, 3, dilation_rate=2)(images))
    assert not any(isinstance(layer, ConvBlock) for layer in tune(keras.Model(images, x)).layers)


@pytest.mark.parametrize("runtime", [TUNED, STOCK], ids=["fused", "stock"])
def test_adam_takes_keras_steps_and_a_faster_rate_for_the_head(runtime):
    def trained(optimizer, layer_name):
        layer = keras.layers.Dense(3, kernel_initializer="ones", name=layer_name)
        layer.build((None, 4))
        for step in range(5):
            gradients = [tf.random.stateless_normal(w.shape, (step, 0)) for w in layer.weights]
            optimizer.apply(gradients, layer.weights)
        return layer.kernel.numpy() - 1

    for name, rate in (("body", 0.01), ("head", 0.1)):
        expected = trained(keras.optimizers.Adam(rate), name)
        assert_close(trained(runtime.optimizer(0.01, 10), name), expected, 1e-4)


def test_a_step_reports_its_own_batch_as_keras_does():
    found = []
    for runtime in (TUNED, STOCK):
        keras.utils.set_random_seed(0)
        settings = default_settings("lightffdnet_v1", filters=[4, 4])
        network = runtime.network(build_model("lightffdnet_v1", settings, 16))
        accuracy = keras.metrics.BinaryAccuracy(threshold=0.0)
        network.compile(runtime.optimizer(1e-4, 1), LOSS, metrics=[accuracy], jit_compile=False)
        step = runtime.step(network)
        found.append([step(pictures(5, 16), np.full((5, 1), label, "f4")) for label in (0, 1, 0)])
    np.testing.assert_allclose(*found, atol=1e-3)
