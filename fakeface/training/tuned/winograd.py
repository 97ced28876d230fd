"""Winograd's convolution and its gradients, as matrix products between fused transforms.

A plane holds one of the 16 terms for all tiles. Each gradient is its transform transposed.
"""

from typing import Any

import tensorflow as tf

from fakeface.inference.winograd import Grid, kernel_terms, on_both_axes, output_tile, pixel_terms
from fakeface.training.tuned.convolution import padded
from fakeface.training.tuned.fusion import fused, wide

Sides = tuple[int, int]  # in tiles


@tf.custom_gradient
def winograd(x: tf.Tensor, kernel: tf.Tensor) -> Any:
    """With padding, on images of even sides. The kernel is float32, to be rounded only once."""
    sides = x.shape[1] // 2, x.shape[2] // 2
    pixels, weights = pixel_planes(x), kernel_planes(kernel, x.dtype)

    def gradients(upstream: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        planes = gradient_planes(upstream)
        return (
            of_pixels(tf.matmul(planes, weights, transpose_b=True), sides),
            of_kernel(tf.matmul(pixels, planes, transpose_a=True)),
        )

    return output(pixels @ weights, sides), gradients


@fused
def pixel_planes(x: tf.Tensor) -> tf.Tensor:
    return as_planes(pixel_terms(tiles(padded(x), 4)), x.dtype)


@fused
def kernel_planes(kernel: tf.Tensor, dtype: tf.DType) -> tf.Tensor:
    return as_planes(kernel_terms([tf.unstack(row) for row in tf.unstack(kernel)]), dtype)


@fused
def output(products: tf.Tensor, sides: Sides) -> tf.Tensor:
    return as_images(output_tile(as_grid(products)), sides, products.dtype)


@fused
def gradient_planes(upstream: tf.Tensor) -> tf.Tensor:
    terms = on_both_axes(lambda a, b: (a, a + b, a - b, -b), tiles(upstream, 2))
    return as_planes(terms, upstream.dtype)


@fused
def of_kernel(planes: tf.Tensor) -> tf.Tensor:
    def taps(a: tf.Tensor, b: tf.Tensor, c: tf.Tensor, d: tf.Tensor) -> tuple[tf.Tensor, ...]:
        return a + (b + c) / 2, (b - c) / 2, (b + c) / 2 + d

    return tf.stack([tf.stack(row) for row in on_both_axes(taps, as_grid(planes))])


@fused
def of_pixels(planes: tf.Tensor, sides: Sides) -> tf.Tensor:
    """Tiles overlap, so on each axis a tile also takes a term from either neighbour."""
    height, width = sides
    images = tf.reshape(planes, (16, -1, *sides, planes.shape[-1]))
    framed = tf.pad(images, [(0, 0), (0, 0), (1, 1), (1, 1), (0, 0)])
    taken = [(3, 0), (0, 1), (1, 1), (2, 1), (3, 1), (0, 2)]  # a term, and its tile
    grid = [
        [wide(framed[4 * i + j, :, y : y + height, x : x + width]) for j, x in taken]
        for i, y in taken
    ]
    tile = on_both_axes(lambda last, a, b, c, d, first: (b - c + d - last, b + c - a + first), grid)
    return as_images(tile, sides, planes.dtype)


def tiles(x: tf.Tensor, side: int) -> Grid:
    height, width = x.shape[1] - side + 1, x.shape[2] - side + 1
    places = range(side)
    return [[wide(x[:, i : i + height : 2, j : j + width : 2]) for j in places] for i in places]


def as_planes(grid: Grid, dtype: tf.DType) -> tf.Tensor:
    # Four at a time: XLA fuses nothing into a stack of more than eight.
    planes = tf.stack([tf.stack([tf.cast(term, dtype) for term in row]) for row in grid])
    return tf.reshape(planes, (16, -1, planes.shape[-1]))


def as_grid(planes: tf.Tensor) -> Grid:
    return [[wide(planes[4 * i + j]) for j in range(4)] for i in range(4)]


def as_images(tile: Grid, sides: Sides, dtype: tf.DType) -> tf.Tensor:
    (height, width), channels = sides, tile[0][0].shape[-1]
    rows = [
        tf.stack([tf.reshape(tf.cast(pixel, dtype), (-1, width, channels)) for pixel in row], 2)
        for row in tile
    ]
    return tf.reshape(tf.stack(rows, 1), (-1, 2 * height, 2 * width, channels))
