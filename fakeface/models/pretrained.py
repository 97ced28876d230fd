"""Finds published weights, and puts them into a model."""

import pickle
import re
import zipfile
from pathlib import Path

import keras
import numpy as np
import safetensors.numpy

from fakeface.download import fetch_pinned
from fakeface.errors import UserError
from fakeface.models.pth import read_pth
from fakeface.models.registry import spec_of
from fakeface.models.spec import ModelSettings, PretrainedSettings, Published

PYTORCH_NAMES = {
    "kernel": "weight",
    "bias": "bias",
    "gamma": "weight",
    "beta": "bias",
    "scale": "gamma",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}
DAMAGE = (
    safetensors.SafetensorError,
    pickle.UnpicklingError,
    zipfile.BadZipFile,
    *(EOFError, LookupError, ValueError, TypeError, AttributeError),
)


def weights_files(name: str, settings: ModelSettings) -> dict[Published, Path]:
    """The files that the model starts from, downloaded if need be. Empty for random weights."""
    published = spec_of(name).published
    if not isinstance(settings, PretrainedSettings) or settings.weights == "random":
        return {}
    if settings.weights == "imagenet":
        what = f"the ImageNet weights of {name}"
        return {p: fetch_pinned(p.file, [p.url], p.sha256, what) for p in published}
    place = Path(settings.weights).expanduser()
    is_one_file = len(published) == 1 and place.is_file()
    files = {p: place if is_one_file else place / p.file for p in published}
    if not all(file.is_file() for file in files.values()):
        one_file = "a .safetensors or .pth file, " if len(published) == 1 else ""
        raise UserError(
            f"params.yaml: model.{name}.weights is '{settings.weights}'. Choose imagenet, random, "
            f"{one_file}or a folder that holds {' and '.join(p.file for p in published)}."
        )
    return files


def read_tensors(file: Path) -> dict[str, np.ndarray]:
    read = safetensors.numpy.load_file if file.suffix.lower() == ".safetensors" else read_pth
    try:
        return read(file)
    except DAMAGE as error:
        raise UserError(
            f"{file} cannot be read as weights ({error}). "
            "Give a .safetensors file, or a .pth file that holds only a state_dict."
        ) from error


def in_keras_layout(tensor: np.ndarray, layer: keras.Layer) -> np.ndarray:
    if tensor.ndim == 1:
        return tensor
    if isinstance(layer, keras.layers.Dense):  # timm keeps VGG's dense layers as convolutions
        return tensor.reshape(len(tensor), -1).T
    if tensor.ndim == 2:  # and ConvNeXt's 1×1 convolutions as dense layers
        return tensor.T[None, None]
    is_depthwise = isinstance(layer, keras.layers.DepthwiseConv2D)
    return np.moveaxis(tensor, (0, 1), (-2, -1) if is_depthwise else (-1, -2))


def load_published(model: keras.Model, published: Published, file: Path) -> None:
    """Sets every weight of the layers that `published` fills, or fails."""
    tensors = read_tensors(file)
    for layer in model.layers:
        if not re.match(published.layers, layer.name):
            continue
        for weight in layer.weights:
            name = f"{published.tensor_name(layer.name)}.{PYTORCH_NAMES[weight.name]}"
            value = in_keras_layout(tensors[name], layer) if name in tensors else None
            if value is None or value.shape != tuple(weight.shape):
                raise UserError(
                    f"{file} does not fit {model.name}: its tensor '{name}' is missing or of "
                    f"another shape. Give a file with the names and shapes of {published.file}."
                )
            weight.assign(value.astype("float32"))
