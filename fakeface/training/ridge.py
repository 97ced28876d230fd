"""Ridge regression of a few related experts and their gate, from the inner products of rows."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

FOLDS = 10
INTERCEPT = 10.0  # a constant feature's square: large, so that the penalty spares the biases


@dataclass(frozen=True)
class Recipe:
    mix: tuple[float, ...]  # each group of features' share, whatever its width
    sharing: float  # how much an expert learns from the rows of the others
    penalty: float

    def kernel(self, kernels: list[np.ndarray]) -> np.ndarray:
        mixed = np.zeros_like(kernels[0])
        for share, kernel in zip(self.mix, kernels, strict=True):
            mixed += np.float32(share) * kernel
        return mixed

    def system(self, kernel: np.ndarray, experts: np.ndarray) -> np.ndarray:
        """`experts` is one-hot: which expert each row is for."""
        expert = experts.argmax(axis=1)
        matrix = np.where(expert[:, None] == expert, kernel + INTERCEPT, kernel * self.sharing)
        np.fill_diagonal(matrix, matrix.diagonal() + self.penalty)
        return matrix.T  # the same, in the order that LAPACK works on in place

    def held_out_scores(
        self, kernel: np.ndarray, experts: np.ndarray, targets: np.ndarray, groups: np.ndarray
    ) -> np.ndarray:
        """Each row's score by its expert, fitted without its fold. One inverse serves all folds."""
        system = self.system(kernel, experts)
        inverse = scipy.linalg.inv(system, overwrite_a=True, check_finite=False, assume_a="pos")
        coefficients, scores = inverse @ targets, targets.copy()
        for fold in np.unique(groups % FOLDS):
            rows = np.flatnonzero(groups % FOLDS == fold)
            scores[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], coefficients[rows])
        return scores

    def fit(
        self, kernel: np.ndarray, experts: np.ndarray, targets: np.ndarray, gate_targets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The head's outputs are `kernel @ coefficients + bias`: the experts, then the gate."""

        def solve(among: np.ndarray, wanted: np.ndarray) -> np.ndarray:
            system = self.system(kernel, among)
            factor = scipy.linalg.cho_factor(system, overwrite_a=True, check_finite=False)
            return scipy.linalg.cho_solve(factor, wanted, check_finite=False)

        scoring = solve(experts, targets[:, None])
        gating = solve(np.ones((len(kernel), 1)), gate_targets)
        shares = self.sharing + (1 - self.sharing) * experts
        bias = INTERCEPT * np.hstack([scoring * experts, gating]).sum(axis=0)
        return np.hstack([scoring * shares, gating]), bias
