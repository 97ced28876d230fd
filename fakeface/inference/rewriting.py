"""Replaces the operations of a frozen graph that OpenVINO runs slowly."""

from typing import Any

import numpy as np
from openvino import opset13 as ops
from openvino.passes import ConstantFolding, Manager

from fakeface.inference import winograd

WIDE_CONVOLUTION = 256  # input channels. With fewer, the transforms cost what they save
LONG_HEAD = 50_000  # features
ONE, NONE = [1, 1], [0, 0]


def rewrite(graph: Any) -> None:
    passes = Manager()
    passes.register_pass(ConstantFolding())
    passes.run_passes(graph)
    for node in graph.get_ordered_ops():
        # Winograd's larger kernels pay only if several images share each reading of them.
        if graph.is_dynamic() and is_wide_convolution(node):
            node.output(0).replace(by_winograd(node).output(0))
        elif is_long_head(node):
            node.output(0).replace(by_sums(node).output(0))
    graph.validate_nodes_and_infer_types()


def weights_of(node: Any, kind: str) -> np.ndarray | None:
    if node.get_type_name() != kind:
        return None
    source = node.input_value(1).get_node()
    return source.data if source.get_type_name() == "Constant" else None


def constant(values: np.ndarray) -> Any:
    return ops.constant(np.ascontiguousarray(values, np.float32))


def is_wide_convolution(node: Any) -> bool:
    kernel = weights_of(node, "Convolution")
    if kernel is None or kernel.shape[1] < WIDE_CONVOLUTION or kernel.shape[2:] != (3, 3):
        return False
    sides = [side.get_length() for side in node.get_input_partial_shape(0)[2:]]
    plain = dict.fromkeys(("strides", "dilations", "pads_begin", "pads_end"), ONE)
    return plain.items() <= node.get_attributes().items() and not any(np.mod(sides, 2))


def by_winograd(convolution: Any) -> Any:
    """Each term is a depthwise convolution, and each product a pointwise one."""
    x, kernel = convolution.input_value(0), convolution.input_value(1).get_node().data

    def product(window: np.ndarray, weights: np.ndarray) -> Any:
        windows = constant(np.tile(window, (kernel.shape[1], 1, 1, 1, 1)))
        term = ops.group_convolution(x, windows, [2, 2], ONE, ONE, ONE)
        return ops.convolution(term, constant(weights[..., None, None]), ONE, NONE, NONE, ONE)

    windows = winograd.pixel_terms(list(np.eye(16).reshape(4, 4, 4, 4)))
    weights = winograd.kernel_terms(list(kernel.transpose(2, 3, 0, 1)))
    products = [list(map(product, *rows)) for rows in zip(windows, weights, strict=True)]
    tile = [pixel for row in winograd.output_tile(products) for pixel in row]
    return ops.depth_to_space(ops.concat(tile, 1), "blocks_first", 2)


def is_long_head(node: Any) -> bool:
    weights = weights_of(node, "MatMul")
    return (
        weights is not None
        and weights.ndim == len(node.get_input_partial_shape(0)) == 2
        and weights.shape[0] >= LONG_HEAD
        and weights.shape[1] <= 2
        and not any(node.get_attributes().values())  # nothing is transposed
    )


def by_sums(head: Any) -> Any:
    """A matrix product with two columns leaves most of each vector register empty."""
    x, weights = head.input_value(0), head.input_value(1).get_node().data
    sums = [ops.reduce_sum(ops.multiply(x, constant(column)), 1, True) for column in weights.T]
    return ops.concat(sums, 1)
