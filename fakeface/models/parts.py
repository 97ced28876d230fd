"""Pieces that several architectures share."""

from collections.abc import Callable
from typing import Any

import keras
from keras import KerasTensor, layers

from fakeface.models.spec import BATCH_NORM_MOMENTUM

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_DEVIATION = (0.229, 0.224, 0.225)
PYTORCH_EPSILON = 1e-5


def imagenet_input(images: KerasTensor) -> KerasTensor:
    """Scales pixels to 0–1 and standardises each channel, in one step."""
    scale = [1 / (255 * deviation) for deviation in IMAGENET_DEVIATION]
    offset = [
        -m / deviation for m, deviation in zip(IMAGENET_MEAN, IMAGENET_DEVIATION, strict=True)
    ]
    return layers.Rescaling(scale, offset, dtype="float32", name="pixels")(images)


def batch_norm(name: str, epsilon: float = PYTORCH_EPSILON) -> layers.Layer:
    return layers.BatchNormalization(momentum=BATCH_NORM_MOMENTUM, epsilon=epsilon, name=name)


def conv(
    x: KerasTensor, filters: int, kernel: int, name: str, stride: int = 1, **options: Any
) -> KerasTensor:
    """Pads both sides alike, as PyTorch does. Keras' `same` does not when there is a stride."""
    if stride == 1:
        return layers.Conv2D(filters, kernel, padding="same", name=name, **options)(x)
    x = layers.ZeroPadding2D(kernel // 2)(x)
    return layers.Conv2D(filters, kernel, stride, name=name, **options)(x)


def global_average(x: KerasTensor) -> KerasTensor:
    return layers.GlobalAveragePooling2D(name="features")(x)


def dense_layers(x: KerasTensor, grid: int, names: tuple[str, str]) -> KerasTensor:
    """The two hidden layers of AlexNet and VGG, whose weights fix the grid that they take."""
    if x.shape[1] != grid:
        x = layers.Resizing(grid, grid)(x)
    x = layers.Flatten()(layers.Permute((3, 1, 2))(x))
    x = layers.Dropout(0.5)(layers.Dense(4096, activation="relu", name=names[0])(x))
    x = layers.Dense(4096, activation="relu", name=names[1])(x)
    return layers.Dropout(0.5, name="features")(x)


class TwoClassHead(layers.Dense):
    """A two-way softmax layer, given as the log-odds of its second class."""

    def __init__(self, **options: Any) -> None:
        super().__init__(2, name="head", **options)

    def call(self, inputs: Any, training: bool | None = None) -> Any:
        logits = super().call(inputs)
        return logits[:, 1:] - logits[:, :1]

    def compute_output_shape(self, input_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (input_shape[0], 1)


def application(
    architecture: Callable[..., keras.Model],
    pixels: KerasTensor,
    edit: Callable[[dict[str, Any]], None] = lambda config: None,
) -> dict[str, KerasTensor]:
    """A keras.applications trunk, changed in the few ways that PyTorch's weights need.

    Gives each layer's output by name, in order. `edit` may change a layer's config further.
    """
    trunk = architecture(include_top=False, weights=None, input_shape=pixels.shape[1:])
    tensors = {id(trunk.input): pixels}
    for layer in trunk.layers[1:]:
        x = keras.tree.map_structure(lambda tensor: tensors[id(tensor)], layer.input)
        if not isinstance(layer, layers.ZeroPadding2D | layers.Rescaling | layers.Normalization):
            config = layer.get_config()
            edit(config)
            if isinstance(layer, layers.BatchNormalization):
                config |= {"momentum": BATCH_NORM_MOMENTUM, "epsilon": PYTORCH_EPSILON}
            window = config.get("kernel_size") or config.get("pool_size")
            if window and window[0] > 2 and config["strides"][0] > 1:
                x = layers.ZeroPadding2D(window[0] // 2)(x)
                config["padding"] = "valid"
            x = type(layer).from_config(config)(x)
        tensors[id(layer.output)] = x
    return {layer.name: tensors[id(layer.output)] for layer in trunk.layers[1:]}


def last(outputs: dict[str, KerasTensor]) -> KerasTensor:
    return next(reversed(outputs.values()))
