"""Rewrites any model's graph with the tuned layers. Both models share every variable."""

from collections import defaultdict
from typing import Any

import keras
from keras import layers

from fakeface.models.parts import TwoClassHead
from fakeface.training.tuned.blocks import ConvBlock, LastBlock
from fakeface.training.tuned.convolution import suits_winograd
from fakeface.training.tuned.layers import Head, Pixels, Swish, Tuned, WideConvolution

# The order of a block's layers, and whether each must be there.
CONV_BLOCK = (
    (layers.ZeroPadding2D, False),
    (layers.Conv2D | layers.DepthwiseConv2D, True),
    (layers.BatchNormalization, True),
    (layers.ReLU, False),
    (layers.MaxPooling2D, False),
)
LAST_BLOCK = (*CONV_BLOCK[:3], (layers.ReLU, True), (layers.Flatten, True), (TwoClassHead, True))
Readers = dict[int, list[Any]]  # the operations that take each tensor


def tune(model: keras.Model) -> keras.Model:
    readers: Readers = defaultdict(list)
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


def tuned_from(layer: Any, readers: Readers) -> Tuned | None:
    if isinstance(layer, TwoClassHead):
        return Head(layer)
    if isinstance(layer, layers.Rescaling):
        return Pixels(layer)
    if isinstance(layer, layers.Activation) and layer.activation is keras.activations.silu:
        return Swish(layer)
    if block := run_from(layer, CONV_BLOCK, readers):
        last = run_from(layer, LAST_BLOCK, readers)
        return LastBlock(*last) if last and last[-3].max_value is None else ConvBlock(*block)
    if isinstance(layer, layers.Conv2D) and layer.use_bias and suits_winograd(layer):
        return WideConvolution(layer) if is_plain(layer, any_activation=True) else None
    return None


def run_from(layer: Any, kinds: tuple[tuple[Any, bool], ...], readers: Readers) -> list[Any]:
    """Layers of those kinds that each feed only the next. Empty if one that must be is missing."""
    run = []
    for kind, required in kinds:
        if isinstance(layer, kind) and is_plain(layer):
            run.append(layer)
            following = readers[id(layer.output)]
            layer = following[0] if len(following) == 1 else None
        elif required:
            return []
    return run


def is_plain(layer: keras.Layer, any_activation: bool = False) -> bool:
    """Whether the layer uses no option that the tuned layers leave out."""
    config = layer.get_config()
    plain = {"activation": "linear", "dilation_rate": (1, 1), "groups": 1, "depth_multiplier": 1}
    plain |= {"center": True, "scale": True, "renorm": False, "negative_slope": 0, "threshold": 0}
    if any_activation:
        del plain["activation"]
    return all(config.get(option, value) == value for option, value in plain.items())
