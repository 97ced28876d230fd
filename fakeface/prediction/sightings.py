"""The views of each person in a file, and how an image gives them."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from fakeface.data.images import decode, open_image, read_image_file
from fakeface.prediction.framing import Framer
from fakeface.prediction.views import View

LARGE_PIXELS = 25_000_000
_one_large_image = threading.Lock()  # a thread each would take gigabytes


@dataclass(frozen=True)
class Sightings:
    people: list[dict[int, View]]  # by frame number, which is 0 in an image
    seconds: dict[int, float] | None = None  # of a video's frames
    doubts: tuple[str, ...] = ()


def in_image(path: Path, framer: Framer) -> Sightings:
    content = read_image_file(path)
    header = open_image(content)
    with _one_large_image if header.width * header.height > LARGE_PIXELS else nullcontext():
        return Sightings([{0: view} for view in framer.views(decode(content))])
