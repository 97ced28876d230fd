"""A trained model's folder: plain tensors and a JSON card, so loading runs no code from it."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
import safetensors.numpy

from fakeface.errors import UserError
from fakeface.files import code_digest, replacing
from fakeface.inference.card import CARD, WEIGHTS, read_card, weights_file
from fakeface.models.pretrained import read_tensors
from fakeface.models.registry import build_model, spec_of
from fakeface.params import parse

CODE = "models/*.py"


def named_weights(model: keras.Model) -> dict[str, keras.Variable]:
    return {f"{layer.name}/{w.name}": w for layer in model.layers for w in layer.weights}


def save_weights(model: keras.Model, folder: Path) -> None:
    tensors = {name: weight.numpy() for name, weight in named_weights(model).items()}
    with replacing(folder / WEIGHTS) as unfinished:
        unfinished.write_bytes(safetensors.numpy.save(tensors))


def load_model(folder: Path, precision: str = "float32") -> keras.Model:
    """The model in stock Keras layers. Its logit over the card's temperature is calibrated."""
    card = read_card(folder)
    if "witness" in card and card["witness"]["code"] != code_digest(CODE):
        found = wave_logits(card, folder)
        if not np.allclose(found, card["witness"]["logits"], rtol=0.01, atol=0.02):
            raise UserError(
                f"{folder} was trained with other layers than this fakeface builds for "
                f"{card['model']}. Use it in the pipeline that trained it, or export it there."
            )
    return rebuilt(card, folder, precision)


def witness(card: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Lets other code find out whether it builds the same function from these weights."""
    return {"code": code_digest(CODE), "logits": wave_logits(card, folder).round(3).tolist()}


def wave_logits(card: dict[str, Any], folder: Path) -> np.ndarray:
    """On two fixed pictures of waves. Stored cards hold these, so the pictures must not change."""
    size = card["data"]["preparation"]["size"]
    y, x, channel = np.indices((size, size, 3))
    waves = [np.sin(x / length + channel) * np.cos(y / length / 2) for length in (3, 17)]
    with keras.device("cpu"):  # a GPU's float32 rounds far more
        logits = rebuilt(card, folder, "float32")((128 + 100 * np.stack(waves)).astype(np.uint8))
    return keras.ops.convert_to_numpy(logits)[:, 0].astype(float)


def rebuilt(card: dict[str, Any], folder: Path, precision: str) -> keras.Model:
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
