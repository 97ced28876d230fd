"""The 140k set from its archive to the report, through `dvc repro`, with generated images.

    python -m benchmarks.full_size [COUNT ...] [--save FILE]

The default counts need 30 GB in the temporary folder, which TMPDIR moves. Linux only.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks import pipeline
from benchmarks.photos import painter
from benchmarks.timing import seconds
from fakeface import hardware, paths
from fakeface.data.faces import YUNET_FILE, yunet_file
from fakeface.data.kaggle.catalogue import CATALOGUE
from fakeface.data.parallel import map_in_order
from fakeface.disk import require_space
from fakeface.files import read_json, write_json
from fakeface.report.table import Column, Table

DATASET, SLUG, FULL_COUNT = "faces140k_full", "xhlulu/140k-real-and-fake-faces", 140_000
PARAMS = {"datasets": [DATASET], "models": ["lightffdnet_v1"], "epochs": 1, "trials": 1}
SIDE = 256
BYTES_PER_IMAGE = 212_000  # the archive, the source and the array
SAMPLE_SECONDS = 0.1
Figures = dict[str, Any]


def write_archive(path: Path, count: int) -> None:
    """As Kaggle packs it."""
    kaggle_set = CATALOGUE[SLUG]
    names = [
        f"{kaggle_set.root}{folder.path}/{number:05d}.jpg"
        for folder in kaggle_set.folders
        for number in range(folder.count * count // FULL_COUNT)
    ]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        made = map_in_order(painter(SIDE, SIDE), range(len(names)), len(names), "Generating")
        for name, content in zip(names, made, strict=True):
            archive.writestr(name, content)


class Meter:
    """Watches a process and its children."""

    def __init__(self, pid: int) -> None:
        self.process = psutil.Process(pid)
        self.wall, self.cpu, self.peak = time.perf_counter(), 0.0, 0
        threading.Thread(target=self.sample, daemon=True).start()

    def sample(self) -> None:
        while self.process.is_running():
            with suppress(psutil.Error):
                family = [self.process, *self.process.children(recursive=True)]
                # `shared` is the mapped files, which the system can drop at any time.
                own = sum(m.rss - m.shared for m in (member.memory_info() for member in family))
                self.peak = max(self.peak, own)
            time.sleep(SAMPLE_SECONDS)

    def lap(self) -> Figures:
        """Since the last lap. A child's CPU time counts once it has ended."""
        wall, cpu = time.perf_counter(), sum(self.process.cpu_times()[:4])
        figures = {"wall": wall - self.wall, "cpu": cpu - self.cpu, "memory": self.peak}
        self.wall, self.cpu, self.peak = wall, cpu, 0
        return figures


def repro(root: Path, environment: dict[str, str]) -> Iterator[tuple[str, Figures]]:
    """Each stage as it ends, with the hashing and caching that DVC does after it."""
    with subprocess.Popen(
        ["dvc", "repro"], cwd=root, env=environment, stdout=subprocess.PIPE, text=True
    ) as dvc:
        assert dvc.stdout
        meter, stage = Meter(dvc.pid), "DVC's start"
        for line in dvc.stdout:
            if starting := re.match(r"Running stage '(?:.*:)?(\w+)", line):
                yield stage, meter.lap() | disk_used(root)
                stage = starting[1]
        last = meter.lap() | disk_used(root)
    if dvc.returncode:
        sys.exit(f"{stage} failed.")
    yield stage, last


def disk_used(root: Path) -> Figures:
    """A file that is linked into both places counts in the workspace alone."""

    def sizes(folder: Path) -> dict[int, int]:
        found = {}
        for file in folder.rglob("*"):
            with suppress(FileNotFoundError):  # the next stage is already writing
                status = file.stat()
                found[status.st_ino] = 512 * status.st_blocks
        return found

    workspace, cache = sizes(root / "data"), sizes(root / ".dvc/cache")
    return {
        "workspace": sum(workspace.values()),
        "cache": sum(size for inode, size in cache.items() if inode not in workspace),
    }


def measure(count: int, scratch: Path) -> Iterator[tuple[str, Figures]]:
    root, archive = scratch / "pipeline", scratch / f"{SLUG.partition('/')[2]}.zip"
    environment = pipeline.activated() | {
        "FAKEFACE_DATA": str(scratch),
        "FAKEFACE_CACHE": str(scratch / "cache"),
        "DVC_SITE_CACHE_DIR": str(scratch / "dvc"),
    }
    environment.pop("PYTHONPATH", None)
    (scratch / YUNET_FILE).symlink_to(yunet_file())  # so that no download is timed
    pipeline.create(root, PARAMS | {"partial_data": count < FULL_COUNT}, environment)
    took = seconds(lambda: write_archive(archive, count))
    print(f"{count:,} images: {archive.stat().st_size / 1e9:.2f} GB, made in {took:.0f} s")

    yield from repro(root, environment)
    if left_out := read_json(root / paths.split_summary(DATASET))["duplicates"]["removed"]:
        sys.exit(f"{len(left_out)} images were taken for copies, so the times are of fewer.")
    (_, idle), *rerun = repro(root, environment)
    if rerun:
        sys.exit(f"A second `dvc repro` ran {', '.join(dict(rerun))} again.")
    yield "no-op repro", idle


def table(count: int, stages: dict[str, Figures], base: int, at_base: dict[str, Figures]) -> Table:
    rows = []
    for name, found in stages.items():
        ratio = found["wall"] / count / (at_base[name]["wall"] / base)
        rows.append(
            {
                Column("stage"): name,
                Column("wall s", 1): found["wall"],
                Column("CPU s", 1): found["cpu"],
                Column("ms an image", 3, 1000): found["wall"] / count,
                Column(f"× that at {base:,}", 2, optional=True): ratio if count != base else None,
                Column("own memory GiB", 2, 2**-30): found["memory"],
                Column("workspace GB", 2, 1e-9): found["workspace"],
                Column("cache alone GB", 2, 1e-9): found["cache"],
            }
        )
    return Table("full_size", f"{count:,} images", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("counts", nargs="*", type=int, default=[14_000, FULL_COUNT])
    parser.add_argument("--save", type=Path, default=Path("build/full_size.json"))
    options = parser.parse_args()
    if not all(0 < count <= FULL_COUNT and count % 14 == 0 for count in options.counts):
        parser.error(f"a count is a multiple of 14, up to {FULL_COUNT}")
    needed = max(options.counts) * BYTES_PER_IMAGE
    require_space(Path(tempfile.gettempdir()), needed, "Set TMPDIR to a larger disk.")

    runs: dict[int, dict[str, Figures]] = {}
    for count in options.counts:
        stages = runs[count] = {}
        with tempfile.TemporaryDirectory() as scratch:
            for name, figures in measure(count, Path(scratch)):
                stages[name] = figures
                write_json(options.save, {"cpu": hardware.cpu_name(), "runs": runs})
                print(f"  {name}: {figures['wall']:.1f} s", flush=True)
        idle = stages.pop("no-op repro")
        summed = {key: sum(found[key] for found in stages.values()) for key in ("wall", "cpu")}
        peak = max(found["memory"] for found in stages.values())
        stages |= {"all": idle | summed | {"memory": peak}, "no-op repro": idle}
        base = options.counts[0]
        print(f"\n{table(count, stages, base, runs[base]).markdown()}\n", flush=True)


if __name__ == "__main__":
    main()
