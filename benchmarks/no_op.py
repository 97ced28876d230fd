"""A `dvc repro` with nothing to do

The floor is DVC itself, on a pipeline of one trivial stage, so the ratio stays below 1.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import pipeline
from benchmarks.timing import ROUNDS, Row, interleaved
from fakeface.errors import UserError

FLOOR = "stages:\n  only: {cmd: echo done > out.txt, outs: [out.txt], deps: [in.txt]}\n"


def rows(smoke: bool = False) -> Iterator[Row]:
    count, models = (
        (40, ["lightffdnet_v1"]) if smoke else (600, ["lightffdnet_v1", "lightffdnet_v2"])
    )
    with TemporaryDirectory() as scratch:
        ours, floor = Path(scratch, "ours"), Path(scratch, "floor")
        brief = {"epochs": 1, "trials": 1, "demo": {"images": {"count": count}}}
        pipeline.create(ours, {"datasets": ["demo"], "models": models} | brief)
        pipeline.create(floor, {})
        (floor / "data/dvc.yaml").unlink()
        (floor / "dvc.yaml").write_text(FLOOR)
        (floor / "in.txt").write_text("")
        for root in (ours, floor):
            pipeline.repro(root)
        if "Running stage" in (printed := pipeline.repro(ours)):
            raise UserError(f"A second `dvc repro` had something to do:\n{printed}")
        runs = {root.name: partial(pipeline.repro, root) for root in (floor, ours)}
        times = interleaved({**runs}, 1 if smoke else ROUNDS, warm_up=False)
    size = f"{count} images, {len(models)} of the models"
    yield Row("no-op", size, "DVC on one stage", times["floor"], times["ours"])
