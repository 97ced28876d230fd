"""Maps a function over a long stream of inputs, on every core and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import cv2

In = TypeVar("In")
Out = TypeVar("Out")


def map_in_order(
    function: Callable[[In], Out], inputs: Iterable[In], total: int, title: str | None
) -> Iterator[Out]:
    """For images: with more than 8 threads, most would wait for the interpreter's lock."""
    started = run_ahead(function, inputs, total, title, unit="image", max_threads=8, ahead=8)
    return (future.result() for _, future in started)


def run_ahead(
    function: Callable[[In], Out],
    inputs: Iterable[In],
    total: int,
    title: str | None,
    *,
    unit: str,
    max_threads: int,
    ahead: int,
) -> Iterator[tuple[In, Future[Out]]]:
    """Each input with its future, in order. With a title, it shows progress in a terminal.

    Unlike Executor.map, it reads only `ahead` inputs a thread in advance.
    """
    if title:
        from tqdm import tqdm

        inputs = tqdm(
            inputs, title, total, unit=unit, delay=3, mininterval=1, leave=False, disable=None
        )
    threads = min(cv2.getNumberOfCPUs(), max_threads)  # it heeds affinity and a container's quota
    pool = ThreadPoolExecutor(threads)
    pending: deque[tuple[In, Future[Out]]] = deque()
    try:
        for value in inputs:
            pending.append((value, pool.submit(function, value)))
            if len(pending) > ahead * threads:
                yield pending.popleft()
        while pending:
            yield pending.popleft()
    finally:
        pool.shutdown(cancel_futures=True)
