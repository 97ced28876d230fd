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


def photos(count: int, width: int, height: int) -> Iterator[Item]:
    """Blotches under grain, which compress about as well as photographs."""
    random = np.random.default_rng(0)
    grain = random.integers(16, size=(height, width, 3), dtype="u1")
    for number in range(count):
        blotches = random.integers(240, size=(12, 12, 3), dtype="u1")
        image = cv2.add(cv2.resize(blotches, (width, height)), grain)
        label = LABELS[number % 2]
        yield Item(f"{label}/{number}.jpg", label, cv2.imencode(".jpg", image)[1].tobytes())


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
