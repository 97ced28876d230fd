"""The paper's LightFFDNet study in stock Keras, with nothing of fakeface.

python -m benchmarks.stock_study FOLDER TRIALS SIZE

FOLDER holds train/, val/ and test/, each with real/ and fake/. Each run prints a line of JSON.
"""

import json
import sys
import time

import keras
import tensorflow as tf
from keras import layers

FILTERS = {"lightffdnet_v1": [32, 64], "lightffdnet_v2": [32, 64, 128, 256, 512]}
EPOCHS = (3, 5, 10)


def load(folder: str, size: int) -> tf.data.Dataset:
    """Each file is decoded once."""
    return keras.utils.image_dataset_from_directory(
        folder,
        class_names=["real", "fake"],
        batch_size=None,
        image_size=(size, size),
        interpolation="bicubic",
        verbose=False,
    ).cache()


def build(filters: list[int], size: int) -> keras.Model:
    stack = [keras.Input((size, size, 3)), layers.Rescaling(1 / 128, -1)]
    for count in filters:
        # As in fakeface, because Keras' momentum of 0.99 would leave stale statistics.
        norm = layers.BatchNormalization(momentum=0.9, epsilon=1e-5)
        stack += [layers.Conv2D(count, 3, padding="same"), norm, layers.ReLU(), layers.MaxPool2D()]
    model = keras.Sequential([*stack[:-1], layers.Flatten(), layers.Dense(2, "softmax")])
    model.compile(
        keras.optimizers.Adam(1e-4), "sparse_categorical_crossentropy", metrics=["accuracy"]
    )
    return model


def main(folder: str, trials: int, size: int) -> None:
    train, val, test = (load(f"{folder}/{split}", size) for split in ("train", "val", "test"))
    train = train.shuffle(len(train))
    train, val, test = (data.batch(16).prefetch(tf.data.AUTOTUNE) for data in (train, val, test))
    for name, filters in FILTERS.items():
        for trial in range(trials):
            for epochs in reversed(EPOCHS):  # the longest first, so it bears the decoding
                started = time.perf_counter()
                keras.utils.set_random_seed(trial)
                model = build(filters, size)
                model.fit(train, validation_data=val, epochs=epochs, shuffle=False, verbose=0)
                fitting = time.perf_counter() - started
                accuracy = model.evaluate(test, verbose=0)[1]
                run = {"model": name, "epochs": epochs, "accuracy": accuracy, "fitting": fitting}
                print(json.dumps(run | {"seconds": time.perf_counter() - started}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
