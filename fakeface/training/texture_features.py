"""Runs the frozen trunk of `texture` over views, and gives the inner products of the results."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import keras
import numpy as np
import scipy.linalg

from fakeface.models.statistics import EYES_NOSE_MOUTH
from fakeface.models.texture import CHANNELS, GROUPS, LATE
from fakeface.training.runtime import Runtime
from fakeface.training.scoring import scorer_for
from fakeface.training.whitening import Block, CellScatter, inverse_deviation

CELLS_SAMPLED = 6  # of each view, for the scatter


class Extractor:
    def __init__(self, model: keras.Model, runtime: Runtime) -> None:
        features, cells = (model.get_layer(name).output for name in ("features", "cells"))
        flat = keras.layers.Flatten(dtype="float32")(cells)
        both = keras.layers.Concatenate(dtype="float32")([features, flat])
        self._scorer = scorer_for(keras.Model(model.input, both), runtime)
        self._width = features.shape[1]

    def features(
        self,
        images: Iterable[np.ndarray],
        count: int,
        random: np.random.Generator,
        scatters: Sequence[CellScatter] = (),
    ) -> np.ndarray:
        found = np.empty((count, self._width), np.float16)
        for row, output in enumerate(self._scorer.outputs(images)):
            found[row] = output[: self._width]
            if scatters:
                cells = output[self._width :].reshape(-1, sum(CHANNELS))
                chosen = cells[random.permutation(len(cells))[:CELLS_SAMPLED]]
                deviations = chosen - output[: sum(CHANNELS)]  # the features start with the mean
                for scatter, columns in zip(scatters, spans(CHANNELS), strict=True):
                    scatter.add(deviations[:, columns])
        return found

    def features_and_blocks(
        self, images: Iterable[np.ndarray], count: int, random: np.random.Generator
    ) -> tuple[np.ndarray, list[Block]]:
        """Also learns from these images how to whiten the features, a block of the trunk each."""
        scatters = [CellScatter(channels) for channels in CHANNELS]
        features = self.features(images, count, random, scatters)
        windows = len(EYES_NOSE_MOUTH)
        columns = iter(spans(CHANNELS + CHANNELS[LATE] * (windows + 1)))
        whole = []
        for scatter, span in zip(scatters, columns, strict=False):
            scale = inverse_deviation(features[:, span])
            whole.append(Block(0, span, scale, scatter.whitening(scale)))
        in_face = [Block(1, next(columns), b.scale, b.whitening) for b in whole[LATE] * windows]
        peaks = [Block(2, span, inverse_deviation(features[:, span])) for span in columns]
        return features, whole + in_face + peaks


def spans(widths: list[int]) -> list[slice]:
    return [slice(end - width, end) for width, end in zip(widths, accumulate(widths), strict=True)]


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
