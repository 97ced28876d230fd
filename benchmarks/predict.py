"""Scoring files

`fakeface predict`, beside a script that loads the same network in Keras and calls `load_img` and
`model.predict` for each file. Both are timed as whole processes, from a cold start. Only `predict`
looks for the face and checks the picture. Its first run with a model compiles it; later ones find
it in the cache. The pictures are drawn portraits, and the weights are random.
"""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.inference import saved
from benchmarks.pipeline import python
from benchmarks.timing import Row, interleaved, seconds
from fakeface.data.demo.images import DemoImages, demo_images
from fakeface.data.faces import yunet_file
from fakeface.data.images import decode, resize
from fakeface.inference.card import read_card, save_card

COUNTS = {"lightffdnet_v1": 500, "mobilenet_v2_transfer": 200, "texture": 100}
SIZE, FILE_SIDE = 224, 256
USUAL = "`load_img` and `model.predict`"
USUAL_SCRIPT = """
import sys
from pathlib import Path
from fakeface.models.store import load_model
import keras

model, path = load_model(Path(sys.argv[1])), Path(sys.argv[2])
for file in sorted(path.iterdir()) if path.is_dir() else [path]:
    image = keras.utils.load_img(file, target_size=model.input_shape[1:3])
    print(file, model.predict(keras.utils.img_to_array(image, dtype="uint8")[None], verbose=0))
"""


def write_portraits(folder: Path, count: int) -> None:
    folder.mkdir()
    for number, item in enumerate(demo_images(DemoImages(count=count))):
        enlarged = resize(decode(item.content), FILE_SIDE)
        Image.fromarray(enlarged).save(folder / f"{number}.jpg", quality=90)


def write_model(name: str, size: int, folder: Path) -> None:
    """With the card of a model of photographs, for which every picture is searched for a face."""
    saved(name, size, folder)
    data = {"marks": [], "preparation": {"size": size, "align": False, "face_margin": None}}
    save_card(read_card(folder) | {"data": data}, folder)


def compare(name: str, size: int, count: int, rounds: int, scratch: Path) -> Iterator[Row]:
    model, photos = scratch / "model", scratch / "photos"
    write_model(name, size, model)
    write_portraits(photos, count)
    ours = partial(python, "-m", "fakeface", "predict", model)
    usual = partial(python, "-c", USUAL_SCRIPT, model)
    one = photos / "0.jpg"
    first = seconds(partial(ours, one))
    for path, what in ((one, "one JPEG"), (photos, f"a folder of {count:,} JPEGs")):
        contenders = {"usual": partial(usual, path), "ours": partial(ours, path)}
        times = interleaved({**contenders}, rounds, warm_up=False)
        if path == one:
            yield Row(f"`{name}`, first run", what, USUAL, times["usual"], first)
        yield Row(f"`{name}`", what, USUAL, times["usual"], times["ours"])


def rows(smoke: bool = False, models: list[str] | None = None) -> Iterator[Row]:
    os.environ["FAKEFACE_DATA"] = str(yunet_file().parent)  # the caches below start empty
    for name in models or (["lightffdnet_v1"] if smoke else COUNTS):
        size, count, rounds = (64, 4, 1) if smoke else (SIZE, COUNTS.get(name, 100), 2)
        with TemporaryDirectory() as scratch:
            os.environ["FAKEFACE_CACHE"] = scratch
            yield from compare(name, size, count, rounds, Path(scratch))
