"""What the tests of models and training share."""

import hashlib
import zlib

import numpy as np
import pandas as pd
from conftest import ROOT

from fakeface.files import write_json, write_table
from fakeface.models.registry import MODELS
from fakeface.params import read_yaml
from fakeface.training.runtime import Runtime

TUNED = Runtime("cpu", "float32", "test", tuned=True)
STOCK = Runtime("cpu", "float32", "test", tuned=False)


def default_settings(name, **changes):
    return MODELS[name].settings(**read_yaml(ROOT / "params.yaml")["model"][name] | changes)


def pictures(count, size, seed=0):
    """Smooth colours with some noise: neighbouring pixels are alike, as in a photograph."""
    random = np.random.default_rng(seed)
    grid = np.linspace(0, 1, size)
    across, down, phase = random.uniform(-9, 9, (3, count, 1, 1, 3))
    waves = np.sin(across * grid[:, None] + down * grid[:, None, None] + phase)
    return np.clip(128 + 100 * waves + random.normal(0, 6, waves.shape), 0, 255).astype(np.uint8)


def write_packed(folder, counts=(48, 16, 16), size=32, seed=0):
    """A packed data set whose fakes are darker."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = []
    for offset, (split, count) in enumerate(zip(("train", "val", "test"), counts, strict=True)):
        images = pictures(count, size, seed + offset)
        images[1::2] //= 2
        np.save(folder / f"{split}.npy", images)
        names = [f"{split}{index}.png" for index in range(count)]
        hashes = [hashlib.sha256(image).hexdigest() for image in images]
        columns = {"path": names, "label": np.resize(["real", "fake"], count), "group": names}
        tables.append(pd.DataFrame(columns).assign(split=split, video="", method="", sha256=hashes))
    write_table(folder / "images.csv", pd.concat(tables))
    preparation = {"size": size, "align": False, "face_margin": None}
    write_json(folder / "info.json", {"marks": [], "left_out": {}, "preparation": preparation})


def awake(model):
    """With random weights and frozen batch norms, a deep network's features fade to zero."""
    for weight in model.weights:
        if weight.name == "beta":
            weight.assign(weight + 0.5)
    return model


def weights_by_name(shapes):
    """Made-up weights that depend on their names alone, for a model too large to keep in git."""
    tensors = {}
    for name, shape in shapes.items():
        values = np.random.default_rng(zlib.crc32(name.encode())).uniform(0.5, 1, shape)
        if len(shape) > 1:
            values = (values - 0.75) * 5 / np.prod(shape[:-1]) ** 0.5
        tensors[name] = values.astype("f4")
    return tensors
