"""Removes from image statistics what an image's content explains.

The cells of one image share their origin and differ in what they show. So the directions in which
they scatter say nothing of forgery, and there are many more cells than images to learn them from.
"""

import numpy as np
import scipy.linalg

SHRINKAGE = 0.05
ROWS_AT_ONCE = 1024


class CellScatter:
    """The covariance of cells around their own image's mean."""

    def __init__(self, channels: int) -> None:
        self._upper = np.zeros((channels, channels), np.float32, order="F")
        self._pending: list[np.ndarray] = []

    def add(self, deviations: np.ndarray) -> None:
        self._pending.append(deviations)
        if sum(map(len, self._pending)) >= ROWS_AT_ONCE:
            self._flush()

    def _flush(self) -> None:
        if self._pending:
            scipy.linalg.blas.ssyrk(1, np.vstack(self._pending).T, 1, self._upper, overwrite_c=True)
            self._pending = []

    def whitening(self, scale: np.ndarray) -> np.ndarray:
        """An upper triangle that whitens rows once they are scaled. It uses up the scatter."""
        self._flush()
        self._upper *= scale
        self._upper *= scale[:, None]
        diagonal = self._upper.diagonal()
        np.fill_diagonal(self._upper, diagonal + SHRINKAGE * diagonal.mean() + 1e-6)
        factor = scipy.linalg.cholesky(self._upper, overwrite_a=True, check_finite=False)
        return scipy.linalg.lapack.strtri(factor, overwrite_c=True)[0]


def inverse_deviation(features: np.ndarray) -> np.ndarray:
    deviation = features.std(axis=0, dtype=np.float32)
    # The floor keeps rounding in a channel that hardly fires from counting.
    return 1 / (deviation + 0.02 * deviation.mean() + 1e-6)


class Block:
    """Some columns of the features, and the linear map that makes them fit to regress on."""

    def __init__(
        self, group: int, columns: slice, scale: np.ndarray, whitening: np.ndarray | None = None
    ) -> None:
        self.group, self.columns, self.scale, self.whitening = group, columns, scale, whitening
        self.mean = np.empty(0, np.float32)

    def forward(self, features: np.ndarray) -> np.ndarray:
        """The first features that it sees set the mean."""
        block = features[:, self.columns].astype(np.float32)
        if not self.mean.size:
            self.mean = block.mean(axis=0)
        block -= self.mean
        block *= self.scale
        if self.whitening is None:
            return block
        return scipy.linalg.blas.strmm(1, self.whitening, block.T, trans_a=True, overwrite_b=True).T

    def raw_weights(self, features: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """`forward(x) @ forward(features).T @ coefficients`, as weights on x less the mean."""
        centred = features[:, self.columns].astype(np.float32)
        centred -= self.mean
        weights = self.scale[:, None] * (centred.T @ coefficients)
        if self.whitening is not None:
            weights = self.whitening @ (self.whitening.T @ weights)
        return self.scale[:, None] * weights
