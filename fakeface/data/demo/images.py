"""The `demo` data set: a different person in every image, and every second one forged."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image
from pydantic import Field

from fakeface.data.demo.drawing import draw_portrait, random_pose, skin_colour, view
from fakeface.data.demo.forging import METHODS, Forgery
from fakeface.data.source import LABELS, Item
from fakeface.params import Settings

JPEG_QUALITIES = (80, 85, 90, 95)
BYTES_PER_IMAGE = 6000  # on average, with its manifest row


class DemoImages(Settings):
    count: int = Field(ge=2, le=200_000, strict=True)


def demo_images(settings: DemoImages) -> Iterator[Item]:
    for number in range(settings.count):
        random = np.random.default_rng(number)
        skin = skin_colour(random)
        portrait, pose = draw_portrait(random, skin), random_pose(random)
        label, quality = LABELS[number % 2], int(random.choice(JPEG_QUALITIES))
        if label == "real":
            method, image = "", view(portrait, pose)
        else:
            method = str(random.choice(list(METHODS)))
            image = Forgery(random, portrait, skin, method).view(pose)
        content = io.BytesIO()
        Image.fromarray(image).save(content, "JPEG", quality=quality)
        yield Item(f"{label}/{number:06d}.jpg", label, content.getvalue(), method=method)
