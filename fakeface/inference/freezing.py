"""Exports a Keras model, with its weights as constants, to the engine."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import numpy as np
import openvino
import tensorflow as tf

from fakeface.inference.engine import Engine
from fakeface.inference.rewriting import rewrite

HEAVY_LAYER = 10_000_000  # weights
LARGEST_BATCH = 16


def frozen(model: keras.Model, precision: str) -> Engine:
    """`model` has one output and computes in float32: the engine lowers the precision itself."""
    tf.get_logger().setLevel("ERROR")
    values = [(variable, variable.numpy()) for variable in model.variables]

    @tf.function(autograph=False)
    def forward(image: tf.Tensor) -> tf.Tensor:
        with keras.StatelessScope(values):
            return model(image)

    most, image_shape = batch_size(model), model.input_shape[1:]
    shape = (None if most > 1 else 1, *image_shape)
    graph = forward.get_concrete_function(tf.TensorSpec(shape, "uint8")).graph
    # The engine would take every loose end for an output.
    needed = tf.compat.v1.graph_util.extract_sub_graph(
        graph.as_graph_def(), [graph.outputs[0].op.name]
    )
    with TemporaryDirectory() as folder:
        file = Path(folder, "graph.pb")
        file.write_bytes(needed.SerializeToString())
        converted = openvino.Core().read_model(file)
    converted.reshape([(1, most), *image_shape])
    rewrite(converted)
    return Engine.compile(converted, precision)


def batch_size(model: keras.Model) -> int:
    """One image at a time stays in the core's cache, but reads every weight anew."""
    heaviest = max(math.prod(variable.shape) for variable in model.variables)
    if heaviest <= HEAVY_LAYER:
        return 1
    outputs = keras.tree.flatten([layer.output for layer in model.layers])
    widest = max(math.prod(output.shape[1:]) for output in outputs)
    return int(np.clip(heaviest // (8 * widest), 1, LARGEST_BATCH))
