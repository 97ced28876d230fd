"""Training steps of the LightFFDNets

On the CPU, beside the same network in stock Keras layers with Keras' Adam, and in PyTorch: eager,
channels last, with fused Adam and autocast, in a process of its own. PyTorch is timed if it is
installed. The note gives our share of this machine's matrix-multiply peak, measured in oneDNN in
the same precision. It counts the operations of direct convolutions and dense layers, so it can pass
100% where Winograd's method needs fewer.
"""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from benchmarks import pytorch
from benchmarks.steps import STOCK, Steps, Work
from benchmarks.timing import ROUNDS, Row

# Size, batch, and steps in a round. The first is the paper's, and gets every comparison.
SHAPES = ((224, 16, 4), (96, 64, 3), (320, 8, 3))


def rows(smoke: bool = False) -> Iterator[Row]:
    shapes = [(32, 4, 2)] if smoke else SHAPES
    installed = find_spec("torch") is not None
    peer = f"PyTorch {version('torch').partition('+')[0]}" if installed else "PyTorch"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:

        def in_pytorch(*job: Any) -> None:
            worker.submit(pytorch.train, *job).result()

        for shape in shapes:
            pairs, precisions = [("auto", STOCK), ("auto", f"{peer}, bfloat16")], ["bfloat16"]
            if shape == shapes[0]:
                pairs.insert(1, ("auto", "stock Keras, bfloat16"))
                pairs += [("float32", STOCK), ("float32", f"{peer}, float32")]
                precisions.append("float32")
            for name in ("lightffdnet_v1", "lightffdnet_v2"):
                steps = Steps(name, *shape)
                filters = tuple(steps.settings.model_dump()["filters"])
                peers: dict[str, Work] = {
                    f"{peer}, {precision}": partial(in_pytorch, filters, *shape, precision)
                    for precision in precisions
                    if installed
                }
                yield from steps.compare(pairs, peers, 1 if smoke else ROUNDS)
