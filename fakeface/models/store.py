"""A trained model's folder: plain tensors and a JSON card, so loading runs no code from it."""

from pathlib import Path

import keras
import safetensors.numpy

from fakeface.errors import UserError
from fakeface.files import replacing
from fakeface.inference.card import CARD, WEIGHTS, read_card, weights_file
from fakeface.models.pretrained import read_tensors
from fakeface.models.registry import build_model, spec_of
from fakeface.params import parse


def named_weights(model: keras.Model) -> dict[str, keras.Variable]:
    return {f"{layer.name}/{w.name}": w for layer in model.layers for w in layer.weights}


def save_weights(model: keras.Model, folder: Path) -> None:
    tensors = {name: weight.numpy() for name, weight in named_weights(model).items()}
    with replacing(folder / WEIGHTS) as unfinished:
        unfinished.write_bytes(safetensors.numpy.save(tensors))


def load_model(folder: Path, precision: str = "float32") -> keras.Model:
    """The model in stock Keras layers. Its logit over the card's temperature is calibrated."""
    card = read_card(folder)
    settings = parse(spec_of(card["model"]).settings, card["settings"], file=folder / CARD)
    size = card["data"]["preparation"]["size"]
    model = build_model(card["model"], settings, size, precision, card["format_version"])
    tensors, weights = read_tensors(weights_file(folder)), named_weights(model)
    shapes = {name: tuple(weight.shape) for name, weight in weights.items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise UserError(f"{folder / WEIGHTS} does not belong to its {CARD}. Copy the folder whole.")
    for name, weight in weights.items():
        weight.assign(tensors[name])
    return model
