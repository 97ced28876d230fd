"""Runs a frozen graph on the CPU in OpenVINO, with images of their own on each core."""

import sys
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from typing import Any

import numpy as np

# OpenVINO reports each import to its maker, unless that package is missing.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
import openvino  # noqa: E402

BATCH_SIZE = 8  # for a graph that takes any number of images
VERSION = openvino.get_version()
PRECISIONS = {"float32": "f32", "bfloat16": "bf16"}
THROUGHPUT = {"PERFORMANCE_HINT": "THROUGHPUT", "ENABLE_CPU_PINNING": False}


class Engine:
    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled
        self._batch_size = BATCH_SIZE if compiled.input().partial_shape.is_dynamic else 1
        workers = compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        self._requests = [compiled.create_infer_request() for _ in range(2 * workers)]

    @classmethod
    def compile(cls, graph_file: str, precision: str) -> "Engine":
        return cls(openvino.Core().compile_model(graph_file, "CPU", options(precision)))

    @classmethod
    def from_bytes(cls, content: bytes, precision: str) -> "Engine":
        """The bytes do not keep the precision."""
        return cls(openvino.Core().import_model(content, "CPU", options(precision)))

    def to_bytes(self) -> bytes:
        return self._compiled.export_model().getvalue()

    def outputs(self, images: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """Each image's output, in order. The next images are at work while one is used."""
        running: list[Any] = []
        stream, requests = iter(images), cycle(self._requests)
        try:
            while batch := list(islice(stream, self._batch_size)):
                if len(running) == len(self._requests):
                    yield from results_of(running.pop(0))
                running.append(next(requests))
                running[-1].start_async(np.stack(batch))
            while running:
                yield from results_of(running.pop(0))
        finally:
            for request in running:
                request.wait()

    def logits(self, images: np.ndarray) -> np.ndarray:
        return np.array([output[0] for output in self.outputs(images)], np.float32)


def options(precision: str) -> dict[str, object]:
    return THROUGHPUT | {"INFERENCE_PRECISION_HINT": PRECISIONS[precision]}


def results_of(request: Any) -> np.ndarray:
    request.wait()
    return request.get_output_tensor().data.copy()
