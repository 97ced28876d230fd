"""Times a whole run of `mobilenet_v2_transfer` beside the usual Keras recipe for the same model.

Both build, trace, train both phases with augmentation, and score validation and test each epoch.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import seconds, write_noise
from fakeface import hardware, params
from fakeface.data.packed import Packed
from fakeface.models import keras
from fakeface.models.transfer import TransferSettings
from fakeface.training.run import train
from fakeface.training.settings import TrainingSettings

NAME = "mobilenet_v2_transfer"


def stock_recipe(data: Packed, settings: TransferSettings, epochs: int) -> None:
    layers = keras.layers
    base = keras.applications.MobileNetV2((224, 224, 3), include_top=False, weights=None)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=902, help="to train on")
    count = parser.parse_args().images
    model = params.load(TransferSettings, "model", NAME).model_copy(update={"weights": "random"})
    settings = params.load(TrainingSettings).model_copy(update={"trials": 1})
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (packed := folder / "noise").mkdir()
        write_noise(packed, (count, count // 7, 2 * count // 7), 224)
        outputs = {name: folder / name for name in ("model_folder", "run_folder", "checkpoints")}
        ours = seconds(lambda: train(NAME, model, settings, packed=packed, **outputs))
        usual = seconds(lambda: stock_recipe(Packed(packed), model, settings.epochs))
    print(
        f"{settings.epochs} epochs of {count} images on {hardware.cpu_name()}: "
        f"stock {usual:.1f} s, ours {ours:.1f} s ({usual / ours:.2f}×)"
    )


if __name__ == "__main__":
    main()
