"""Inference

A saved model on images in memory, beside `predict` on the same network in stock Keras layers, in
float32 and batches of 32. A single batch goes to `predict_on_batch`, which spares Keras the set-up
of `predict`. Loading and compiling are not timed. The weights are random.
"""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Row, interleaved
from fakeface import params
from fakeface.inference.card import save_card
from fakeface.inference.network import Network
from fakeface.models import keras
from fakeface.models.registry import MODELS, build_model, spec_of
from fakeface.models.store import save_weights
from fakeface.training.runtime import choose_runtime
from fakeface.training.settings import DeviceSettings

Inputs = dict[int, tuple[int, ...]]  # each size, with the numbers of images scored at it
LIGHT: Inputs = {224: (8, 256), 96: (1024,)}
INPUTS: dict[str, Inputs] = {
    "lightffdnet_v1": LIGHT,
    "lightffdnet_v2": LIGHT,
    "texture": {224: (32,), 256: (32,)},
}


def saved(name: str, size: int, folder: Path) -> keras.Model:
    """Writes the model as the train stage would."""
    settings = params.load(spec_of(name).settings, "model", name)
    runtime = choose_runtime(DeviceSettings(device="cpu", precision="auto"), spec_of(name))
    model = build_model(name, settings, size)
    save_weights(model, folder)
    card = {"model": name, "settings": settings.model_dump(), "precision": runtime.precision}
    save_card(card | {"data": {"preparation": {"size": size}}, "temperature": 1.0}, folder)
    return model


def predict(model: keras.Model, images: np.ndarray) -> np.ndarray:
    return model.predict(images, verbose=0) if len(images) > 32 else model.predict_on_batch(images)


def compare(name: str, size: int, counts: tuple[int, ...]) -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        os.environ["FAKEFACE_CACHE"] = scratch  # keeps the compiled graph out of the user's cache
        stock = {"stock Keras": saved(name, size, Path(scratch, "model"))}
        network = Network(Path(scratch, "model"))
    if name == "texture":
        resnet = keras.applications.ResNet50(weights=None, input_shape=(size, size, 3))
        stock["stock Keras' ResNet-50"] = resnet
    for count in counts:
        images = np.random.default_rng(0).integers(256, size=(count, size, size, 3), dtype="u1")
        usual = {way: partial(predict, model, images) for way, model in stock.items()}
        times = interleaved({**usual, "ours": partial(network.logits, images)}, rounds=2)
        for way in usual:
            yield Row(
                f"`{name}`, {network.precision}",
                f"{count:,} images of {size}×{size}",
                way,
                1000 * times[way] / count,
                1000 * times["ours"] / count,
                "ms an image",
            )


def rows(smoke: bool = False, models: list[str] | None = None) -> Iterator[Row]:
    for name in models or (["lightffdnet_v1"] if smoke else INPUTS | MODELS):
        for size, counts in ({64: (2, 33)} if smoke else INPUTS.get(name, {224: (32,)})).items():
            yield from compare(name, size, counts)
            keras.backend.clear_session()
