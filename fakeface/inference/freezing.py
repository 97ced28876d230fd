"""Exports a Keras model, with its weights as constants, to the engine."""

from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import tensorflow as tf

from fakeface.inference.engine import Engine

HEAVY_LAYER = 10_000_000  # weights


def frozen(model: keras.Model, precision: str) -> Engine:
    """`model` has one output and computes in float32: the engine lowers the precision itself."""
    tf.get_logger().setLevel("ERROR")
    values = [(variable, variable.numpy()) for variable in model.variables]

    @tf.function(autograph=False)
    def forward(image: tf.Tensor) -> tf.Tensor:
        with keras.StatelessScope(values):
            return model(image)

    # One image at a time stays in the core's cache, but reads every weight anew.
    is_heavy = max(value.size for _, value in values) > HEAVY_LAYER
    shape = (None if is_heavy else 1, *model.input_shape[1:])
    graph = forward.get_concrete_function(tf.TensorSpec(shape, "uint8")).graph
    # The engine would take every loose end for an output.
    needed = tf.compat.v1.graph_util.extract_sub_graph(
        graph.as_graph_def(), [graph.outputs[0].op.name]
    )
    with TemporaryDirectory() as folder:
        file = Path(folder, "graph.pb")
        file.write_bytes(needed.SerializeToString())
        return Engine.compile(str(file), precision)
