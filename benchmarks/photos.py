"""Generated photographs, both as files and as a pipeline's source, for the data stages."""

import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import chdir, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.timing import Row, interleaved
from fakeface import paths
from fakeface.data.source import LABELS, Item, Provenance, write_source

DATASET = "hard"  # for its params: 70/10/20, and 224 pixels
SMALL, MANY, LARGE = (300, 256, 256), (2000, 256, 256), (60, 2000, 1500)  # count, width, height
TINY = (40, 64, 48)
GRAIN = 24  # grey levels; it brings a file of 256×256 near the 140k set's 29 kB


def painter(width: int, height: int) -> Callable[[int], bytes]:
    """From a seed to a JPEG of blotches under grain. No two seeds give copies of one picture."""
    grain = np.random.default_rng(0).integers(GRAIN, size=(2 * height, 2 * width, 1), dtype="u1")
    grain = grain.repeat(3, axis=2)

    def jpeg(seed: int) -> bytes:
        random = np.random.default_rng(seed)
        blotches = cv2.resize(random.integers(30, 200, (12, 12, 3), dtype="u1"), (width, height))
        top, left = random.integers((height, width))
        image = blotches + grain[top : top + height, left : left + width]
        return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 92))[1].tobytes()

    return jpeg


def photos(count: int, width: int, height: int) -> Iterator[Item]:
    for number, content in enumerate(map(painter(width, height), range(count))):
        label = LABELS[number % 2]
        yield Item(f"{label}/{number}.jpg", label, content)


def compare_stage(
    what: str,
    stages: list[Callable[[str], None]],
    usual: dict[str, Callable[[list[Path]], object]],
    inputs: list[tuple[int, int, int]],
) -> Iterator[Row]:
    """Times the last of `stages`; the others prepare its inputs."""
    params = paths.PARAMS.absolute()
    for count, width, height in inputs:
        with TemporaryDirectory() as root, chdir(root), redirect_stdout(io.StringIO()):
            shutil.copyfile(params, paths.PARAMS)
            items = list(photos(count, width, height))
            write_source(paths.source(DATASET), items, Provenance())
            files = [Path(item.path) for item in items]
            for file, item in zip(files, items, strict=True):
                file.parent.mkdir(exist_ok=True)
                file.write_bytes(item.content)
            for stage in stages[:-1]:
                stage(DATASET)
            contenders = {name: partial(work, files) for name, work in usual.items()}
            times = interleaved(
                {**contenders, "ours": partial(stages[-1], DATASET)},
                rounds=1 if (count, width, height) == TINY else 2,
                warm_up=(count, width, height) == SMALL,
            )
        for name in usual:
            yield Row(
                what, f"{count:,} JPEGs of {width}×{height}", name, times[name], times["ours"]
            )
