"""Whole training runs

One run each, with random weights, from images in arrays: building, tracing, training and scoring.
For the transfer model, both sides train both phases with augmentation, and score validation and
test images in each epoch. `texture` is a linear model on frozen features of several views of each
image; the usual way to that is a probe on ResNet-50, here with as many views, as plain copies.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import RidgeClassifierCV

from benchmarks.timing import Row, seconds, write_noise
from fakeface import params
from fakeface.data.packed import Packed
from fakeface.models import keras
from fakeface.models.registry import spec_of
from fakeface.models.texture import TextureSettings
from fakeface.models.transfer import TransferSettings
from fakeface.training.run import train
from fakeface.training.settings import TrainingSettings


def stock_transfer(data: Packed, settings: TransferSettings, epochs: int) -> None:
    layers, shape = keras.layers, data.images("train").shape[1:]
    base = keras.applications.MobileNetV2(shape, include_top=False, weights=None)
    model = keras.Sequential(
        [
            layers.RandomRotation(settings.rotation / 360),
            layers.RandomFlip("horizontal"),
            layers.RandomZoom(settings.zoom),
            layers.Rescaling(1 / 255),
            base,
            layers.GlobalAveragePooling2D(),
            layers.Dense(settings.dense_units, "relu"),
            layers.Dropout(settings.dropout),
            layers.Dense(1, "sigmoid"),
        ]
    )
    sets = {s: (np.array(data.images(s)), data.labels(s)) for s in ("train", "val", "test")}
    test = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda *_: model.evaluate(*sets["test"], verbose=0)
    )
    for phase in settings.phases(epochs):
        thawed = False
        for layer in base.layers:
            thawed |= layer.name == phase.first_trained_layer
            layer.trainable = thawed and not isinstance(layer, layers.BatchNormalization)
        model.compile(
            keras.optimizers.Adam(phase.learning_rate), "binary_crossentropy", metrics=["accuracy"]
        )
        model.fit(
            *sets["train"],
            batch_size=settings.batch_size,
            epochs=len(phase.epochs),
            validation_data=sets["val"],
            callbacks=[test],
            verbose=0,
        )


def stock_probe(data: Packed, settings: TextureSettings, epochs: int) -> None:
    shape = data.images("train").shape[1:]
    trunk = keras.applications.ResNet50(False, None, input_shape=shape, pooling="avg")
    views = np.array(data.images("train")).repeat(settings.views, axis=0)
    probe = RidgeClassifierCV()
    probe.fit(trunk.predict(views, verbose=0), data.labels("train").repeat(settings.views))
    for split in ("val", "test"):
        probe.score(trunk.predict(np.array(data.images(split)), verbose=0), data.labels(split))


def compare(
    name: str, usual: str, recipe: Callable[..., None], count: int, size: int, epochs: int
) -> Row:
    model = params.load(spec_of(name).settings, "model", name)
    model = model.model_copy(update={"weights": "random"})
    settings = params.load(TrainingSettings).model_copy(update={"trials": 1, "epochs": epochs})
    # Progress would break up the table.
    with (
        TemporaryDirectory() as scratch,
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        (packed := Path(scratch, "noise")).mkdir()
        write_noise(packed, (count, max(2, count // 7), max(2, 2 * count // 7)), size)
        outputs = {key: Path(scratch, key) for key in ("model_folder", "run_folder", "checkpoints")}
        ours = seconds(partial(train, name, model, settings, packed=packed, **outputs))
        theirs = seconds(partial(recipe, Packed(packed), model, epochs))
    length = "" if spec_of(name).solved else f", {epochs} epochs"
    return Row(f"`{name}`", f"{count:,} images of {size}×{size}{length}", usual, theirs, ours)


def rows(smoke: bool = False, per_class: int | None = None) -> Iterator[Row]:
    size, epochs, per_class = (64, 2, 10) if smoke else (224, 10, per_class)
    count = 2 * (per_class or 160)
    yield compare("mobilenet_v2_transfer", "Keras' recipe", stock_transfer, count, size, epochs)
    yield compare(
        "texture", "ResNet-50 and ridge", stock_probe, 2 * (per_class or 50), size, epochs
    )
