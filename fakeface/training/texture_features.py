"""Runs the frozen trunks of `texture` over views, and gives the inner products of the results."""

from collections.abc import Iterable
from itertools import islice

import keras
import numpy as np
import scipy.linalg

from fakeface.models.texture import GROUPS
from fakeface.training.runtime import Runtime
from fakeface.training.scoring import BATCH_SIZE, Scorer
from fakeface.training.whitening import Block, CellScatter, inverse_deviation

CELLS_SAMPLED = 5  # of each view, for the scatter


class Extractor:
    def __init__(self, model: keras.Model, runtime: Runtime) -> None:
        outputs = [
            model.get_layer(n).output for n in ("features", "resnet_cells", "efficientnet_cells")
        ]
        self._scorer = Scorer(keras.Model(model.input, outputs), runtime)
        self._channels = [cells.shape[-1] for cells in outputs[1:]]
        self._widths = [model.get_layer(group).output.shape[1] for group in GROUPS]

    def features(
        self,
        images: Iterable[np.ndarray],
        count: int,
        random: np.random.Generator,
        scatters: Iterable[CellScatter] = (),
    ) -> np.ndarray:
        found, stream = np.empty((count, sum(self._widths)), np.float16), iter(images)
        for start in range(0, count, BATCH_SIZE):
            features, *grids = self._scorer.batch(np.stack(list(islice(stream, BATCH_SIZE))))
            found[start : start + BATCH_SIZE] = features
            # The features start with each trunk's mean over all cells.
            means = np.split(features, np.cumsum(self._channels), axis=1)
            for scatter, grid, mean in zip(scatters, grids, means, strict=False):
                cells = grid.reshape(len(grid), -1, grid.shape[-1])
                chosen = random.permutation(cells.shape[1])[:CELLS_SAMPLED]
                scatter.add((cells[:, chosen] - mean[:, None]).reshape(-1, grid.shape[-1]))
        return found

    def features_and_blocks(
        self, images: Iterable[np.ndarray], count: int, random: np.random.Generator
    ) -> tuple[np.ndarray, list[Block]]:
        """Also learns from these images how to whiten the features."""
        scatters = [CellScatter(channels) for channels in self._channels]
        features = self.features(images, count, random, scatters)
        ends, blocks = np.cumsum(self._widths), []
        for group, scatter in enumerate(scatters):
            columns = slice(ends[group] - self._widths[group], ends[group])
            scale = inverse_deviation(features[:, columns])
            blocks.append(Block(group, columns, scale, scatter.whitening(scale)))
        # Each window of the face means has EfficientNet's channels again.
        for start in range(ends[1], ends[3], self._channels[1]):
            columns = slice(start, start + self._channels[1])
            if start < ends[2]:
                blocks.append(Block(2, columns, blocks[1].scale, blocks[1].whitening))
            else:
                blocks.append(Block(3, columns, inverse_deviation(features[:, columns])))
        return features, blocks


def kernels_of(features: np.ndarray, blocks: list[Block]) -> list[np.ndarray]:
    """For each group of features, the inner products of all rows."""
    kernels = [np.zeros((len(features),) * 2, np.float32) for _ in GROUPS]
    for block in blocks:
        rows, upper = block.forward(features), kernels[block.group].T
        scipy.linalg.blas.ssyrk(1, rows.T, 1, upper, trans=True, overwrite_c=True)
    for kernel in kernels:
        kernel += np.tril(kernel, -1).T
    return kernels


def spread_of(kernel: np.ndarray, experts: np.ndarray) -> np.float32:
    """The rows' mean squared distance from the centre of their own expert's rows."""
    centres = np.diag(experts.T @ kernel @ experts) / np.maximum(experts.sum(axis=0), 1)
    return np.float32(max(kernel.trace() - centres.sum(), 1e-6) / len(kernel))
