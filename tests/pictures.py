"""Small generated pictures and sources, for the tests of the data stages."""

import io

import numpy as np
from PIL import Image

from fakeface import paths
from fakeface.data.source import Item, Provenance, Source, write_source


def picture(seed, side=64):
    """Smooth coloured blobs, different for each seed."""
    blobs = np.random.default_rng(seed).integers(40, 216, (8, 8, 3), np.uint8)
    return np.array(Image.fromarray(blobs).resize((side, side), Image.Resampling.BICUBIC))


def encode(image, format="JPEG", **options):
    file = io.BytesIO()
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(file, format, **options)
    return file.getvalue()


def photos(real, fake, first_seed=0, **fields):
    labels = ["real"] * real + ["fake"] * fake
    return [
        Item(f"{label}/{seed}.jpg", label, encode(picture(seed)), **fields)
        for seed, label in enumerate(labels, first_seed)
    ]


def clip(name, label, frames, **fields):
    return [
        Item(f"{name}/{number:04}.jpg", label, encode(frame, quality=90), video=name, **fields)
        for number, frame in enumerate(frames)
    ]


def make_source(items, name="demo", **provenance):
    """In the current folder."""
    write_source(paths.source(name), items, Provenance(**provenance))
    return Source(paths.source(name))


def shared_photos(folder):
    return [
        Item(path.relative_to(folder).as_posix(), label, path.read_bytes())
        for path in sorted(folder.rglob("*.jpg"))
        for label in ["fake" if "fake" in path.parent.name else "real"]
    ]
