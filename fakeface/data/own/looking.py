"""Opens each of a folder's files once, to see that it can be read and what it shows."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from fakeface.data.images import decode, open_image, read_image_file
from fakeface.data.own.layout import is_video
from fakeface.data.own.scenes import clip_thumbnails
from fakeface.data.parallel import run_ahead
from fakeface.data.similarity import SIDE, grey_thumbnail
from fakeface.data.video.reading import Video
from fakeface.errors import UnreadableFile


@dataclass(frozen=True, slots=True)
class Look:
    thumbnails: np.ndarray
    aspect: float  # width over height, upright
    side: int  # the longer one
    frames: int = 1


def look_at(folder: Path, names: list[str]) -> tuple[dict[str, Look], dict[str, str]]:
    """What each file shows, and why the others cannot be read."""
    looks, unreadable = {}, {}
    started = run_ahead(
        partial(_look, folder), names, len(names), "Reading", unit="file", max_threads=8, ahead=8
    )
    for name, future in started:
        try:
            looks[name] = future.result()
        except UnreadableFile as error:
            unreadable[name] = str(error)
        except OSError as error:
            unreadable[name] = str(error.strerror)
    return looks, unreadable


def _look(folder: Path, name: str) -> Look:
    path = folder / name
    if not path.is_file():
        raise UnreadableFile("a broken link, or not a regular file")
    if is_video(name):
        video = Video(path)
        side = max(video.width, video.height)
        return Look(clip_thumbnails(video), video.width / video.height, side, video.length)
    content = read_image_file(path)
    rgb = decode(content, at_least=2 * SIDE)
    return Look(
        grey_thumbnail(rgb)[None], rgb.shape[1] / rgb.shape[0], max(open_image(content).size)
    )
