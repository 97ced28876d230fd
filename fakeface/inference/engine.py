"""Runs a frozen graph on the CPU in OpenVINO, with images of their own on each core."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

import numpy as np
import openvino

from fakeface.inference.scoring import Scoring

VERSION = openvino.get_version()
PRECISIONS = {"float32": "f32", "bfloat16": "bf16"}
THROUGHPUT = {"PERFORMANCE_HINT": "THROUGHPUT", "ENABLE_CPU_PINNING": False}


class Engine(Scoring):
    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled
        self.batch_size = compiled.input().partial_shape[0].get_max_length()
        workers = compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        self._requests = [compiled.create_infer_request() for _ in range(2 * workers)]

    @classmethod
    def compile(cls, graph: Any, precision: str) -> "Engine":
        return cls(openvino.Core().compile_model(graph, "CPU", options(precision)))

    @classmethod
    def from_bytes(cls, content: bytes, precision: str) -> "Engine":
        """The bytes do not keep the precision."""
        return cls(openvino.Core().import_model(content, "CPU", options(precision)))

    def to_bytes(self) -> bytes:
        return self._compiled.export_model().getvalue()

    def outputs(self, images: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """The next images are at work while one is used."""
        running: list[Any] = []
        requests = cycle(self._requests)
        try:
            for batch in self.batches(images):
                if len(running) == len(self._requests):
                    yield from results_of(running.pop(0))
                running.append(next(requests))
                running[-1].start_async(np.stack(batch))
            while running:
                yield from results_of(running.pop(0))
        finally:
            for request in running:
                request.wait()


def options(precision: str) -> dict[str, object]:
    return THROUGHPUT | {"INFERENCE_PRECISION_HINT": PRECISIONS[precision]}


def results_of(request: Any) -> np.ndarray:
    request.wait()
    return request.get_output_tensor().data.copy()
