"""A model between its resizing and its calibration, as one graph, in each format."""

from pathlib import Path

import keras
import tensorflow as tf

from fakeface.errors import UserError
from fakeface.export.resizing import resize
from fakeface.inference.card import read_card
from fakeface.models.store import load_model


def write_saved_model(folder: Path, target: Path) -> None:
    model, temperature = load_model(folder), read_card(folder)["temperature"]

    def serve(images: tf.Tensor) -> dict[str, tf.Tensor]:
        logits = model(resize(images, model.input_shape[1]), training=False)
        return {"fake_probability": tf.sigmoid(logits[:, 0] / temperature)}

    archive = keras.export.ExportArchive()
    archive.track(model)
    archive.add_endpoint("serve", serve, [tf.TensorSpec((None, None, None, 3), tf.uint8, "images")])
    try:
        archive.write_out(str(target), verbose=False)
    except tf.errors.OpError as error:
        raise UserError(f"The SavedModel could not be written: {error.message}") from error


def write_litert(saved_model: Path, target: Path) -> None:
    """In float32, and with LiteRT's built-in operations only."""
    converter = tf.lite.TFLiteConverter.from_saved_model(str(saved_model), ["serving_default"])
    target.write_bytes(converter.convert())
