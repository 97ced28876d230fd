"""Winograd's F(2×2, 3×3): a 3×3 convolution in 16 products for each 2×2 tile, not 36.

A tile's 4×4 pixels and the kernel each become 16 terms, which are multiplied in pairs. The
transforms take anything that can be added, so they serve training and frozen graphs alike.
"""

from collections.abc import Callable, Sequence
from typing import Any

Grid = Sequence[Sequence[Any]]


def on_both_axes(transform: Callable[..., Sequence[Any]], grid: Grid) -> Grid:
    rows = [transform(*row) for row in grid]
    columns = [transform(*column) for column in zip(*rows, strict=True)]
    return list(zip(*columns, strict=True))


def pixel_terms(pixels: Grid) -> Grid:
    return on_both_axes(lambda a, b, c, d: (a - c, b + c, c - b, b - d), pixels)


def kernel_terms(taps: Grid) -> Grid:
    return on_both_axes(lambda a, b, c: (a, (a + b + c) / 2, (a - b + c) / 2, c), taps)


def output_tile(products: Grid) -> Grid:
    return on_both_axes(lambda a, b, c, d: (a + b + c, b - c - d), products)
