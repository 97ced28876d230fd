"""Rewrites any model's graph with the tuned layers. Both models share every variable."""

from collections import defaultdict
from typing import Any

import keras
from keras import layers

from fakeface.models.parts import TwoClassHead
from fakeface.training.tuned.layers import ConvBlock, Head, Pixels, Tuned

# The order of a block's layers, and whether each must be there.
CONV_BLOCK = (
    (layers.ZeroPadding2D, False),
    (layers.Conv2D | layers.DepthwiseConv2D, True),
    (layers.BatchNormalization, True),
    (layers.ReLU, False),
    (layers.MaxPooling2D, False),
)


def tune(model: keras.Model) -> keras.Model:
    readers = defaultdict(list)
    for operation in model.operations[1:]:
        for tensor in keras.tree.flatten(operation.input):
            readers[id(tensor)].append(operation)

    # Each run of layers is replaced where it starts; its other layers pass their input on.
    replacements: dict[str, Tuned | None] = {}
    for layer in model.layers:
        if layer.name not in replacements and (tuned := tuned_from(layer, readers)):
            replacements |= dict.fromkeys(part.name for part in tuned.stock) | {layer.name: tuned}

    def replay(operation: Any, *inputs: Any, **options: Any) -> Any:
        if operation.name not in replacements:
            return operation(*inputs, **options)
        tuned = replacements[operation.name]
        return tuned(*inputs) if tuned else inputs[0]

    return keras.models.clone_model(model, clone_function=lambda same: same, call_function=replay)


def tuned_from(layer: Any, readers: dict[int, list[Any]]) -> Tuned | None:
    if isinstance(layer, TwoClassHead):
        return Head(layer)
    if isinstance(layer, layers.Rescaling):
        return Pixels(layer)
    block = []
    for kind, required in CONV_BLOCK:
        if isinstance(layer, kind) and is_plain(layer):
            block.append(layer)
            following = readers[id(layer.output)]
            layer = following[0] if len(following) == 1 else None
        elif required:
            return None
    return ConvBlock(*block)


def is_plain(layer: keras.Layer) -> bool:
    """Whether the layer uses no option that ConvBlock leaves out."""
    config = layer.get_config()
    plain = {"activation": "linear", "dilation_rate": (1, 1), "groups": 1, "depth_multiplier": 1}
    plain |= {"center": True, "scale": True, "renorm": False, "negative_slope": 0, "threshold": 0}
    return all(config.get(option, value) == value for option, value in plain.items())
