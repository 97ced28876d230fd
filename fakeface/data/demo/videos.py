"""The `demo_video` data set: short clips of moving portraits, laid out as FaceForensics++ is."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import av
import cv2
import numpy as np
from pydantic import Field

from fakeface.data.demo.drawing import VIEW, draw_portrait, random_pose, skin_colour, view
from fakeface.data.demo.forging import METHODS, Forgery
from fakeface.disk import require_space
from fakeface.files import write_json
from fakeface.params import Settings

LENGTHS = (31, 43)  # frames: every tenth gives four a clip, and now and then five
FRAMES_PER_POSE = 10
FRAME_RATE = 25
BYTES_PER_PAIR = 250_000
# x264's crf. Varied by person, so that a frame's size in bytes says little about its label.
QUALITIES = (10, 22)
SPLIT_CYCLE = ("train", "val", "test", "train", "train", "train", "train")  # near FF++'s 72/14/14


class DemoVideos(Settings):
    pairs: int = Field(ge=3, le=500, strict=True)


def write_demo_videos(folder: Path, settings: DemoVideos) -> None:
    """Replaces `folder`."""
    if folder.exists():
        shutil.rmtree(folder)
    require_space(folder, settings.pairs * BYTES_PER_PAIR)
    splits: dict[str, list[list[str]]] = {split: [] for split in SPLIT_CYCLE}
    for number in range(settings.pairs):
        first, second = f"{2 * number:03d}", f"{2 * number + 1:03d}"
        splits[SPLIT_CYCLE[number % len(SPLIT_CYCLE)]].append([first, second])
        _write_original_and_fakes(folder, first, second)
        _write_original_and_fakes(folder, second, first)
    for split, pairs in splits.items():
        write_json(folder / "splits" / f"{split}.json", pairs)
    write_json(folder / "marks.json", ["demo"])


def _write_original_and_fakes(folder: Path, target: str, source: str) -> None:
    # The second number keeps these people apart from those of the `demo` images.
    random = np.random.default_rng([int(target), 1])
    skin = skin_colour(random)
    portrait, poses = draw_portrait(random, skin), _movement(random)
    quality = int(random.integers(*QUALITIES))
    original = folder / f"original_sequences/youtube/c23/videos/{target}.mp4"
    _write_clip(original, (view(portrait, pose) for pose in poses), quality)
    for method in METHODS:
        fake = folder / f"manipulated_sequences/{method}/c23/videos/{target}_{source}.mp4"
        _write_clip(fake, map(Forgery(random, portrait, skin, method).view, poses), quality)


def _movement(random: np.random.Generator) -> np.ndarray:
    """A pose per frame, gliding from one random pose to the next."""
    times = np.arange(random.integers(*LENGTHS)) / FRAMES_PER_POSE
    stops = np.array([random_pose(random) for _ in range(int(times[-1]) + 2)])
    return np.column_stack([np.interp(times, range(len(stops)), values) for values in stops.T])


def _write_clip(path: Path, frames: Iterable[np.ndarray], quality: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as container:
        # One thread, because x264's output depends on their number.
        options = {"crf": str(quality), "preset": "veryfast", "threads": "1"}
        stream = container.add_stream("libx264", FRAME_RATE, options)
        stream.width = stream.height = VIEW
        for rgb in frames:
            planes = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420).astype(np.uint8, copy=False)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        container.mux(stream.encode())
