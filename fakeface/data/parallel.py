"""Maps a function over a long stream of images, on every core and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from tqdm import tqdm

In = TypeVar("In")
Out = TypeVar("Out")
THREADS = min(os.cpu_count() or 1, 8)  # more would mostly wait for the interpreter's lock


def map_in_order(
    function: Callable[[In], Out], inputs: Iterable[In], total: int, title: str | None
) -> Iterator[Out]:
    """Unlike Executor.map, reads only a few inputs ahead. With a title, it shows progress."""
    pending: deque[Future[Out]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for value in tqdm(
            inputs,
            title,
            total,
            unit="image",
            delay=3,
            mininterval=1,
            leave=False,
            disable=not title,
        ):
            pending.append(pool.submit(function, value))
            if len(pending) > 8 * THREADS:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()
