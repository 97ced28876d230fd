"""How sure an accuracy, or a gap between two, is. Groups are resampled whole, never images."""

import numpy as np

ALPHA = 0.05
DRAWS = 20_000


def accuracy_interval(correct: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """A 95% Bayesian bootstrap over groups. `correct` is per image, from 0 to 1.

    Half a group that is all right and half a group that is all wrong join the data, so that a
    perfect score still has a width. With one image a group, this is Jeffreys' interval.
    """
    hits, sizes = _group_sums(correct, groups), _group_sums(np.ones(len(correct)), groups)
    random = np.random.default_rng(0)
    right, wrong = random.gamma(0.5, sizes.mean(), (2, DRAWS))
    # The weights of equal groups sum to one gamma variate, so a large set takes few draws.
    kinds, counts = np.unique(np.c_[hits, sizes], axis=0, return_counts=True)
    for (hit, size), count in zip(kinds, counts, strict=True):
        weight = random.gamma(count, size=DRAWS)
        right += weight * hit
        wrong += weight * (size - hit)
    low, high = np.quantile(right / (right + wrong), [ALPHA / 2, 1 - ALPHA / 2])
    accuracy = hits.sum() / sizes.sum()
    return float(min(low, accuracy)), float(max(high, accuracy))


def paired_p_value(first: np.ndarray, second: np.ndarray, groups: np.ndarray) -> float:
    """How often swapping two detectors' answers, by whole groups, leaves as wide a gap.

    Two-sided. With one image a group and one trial, this is McNemar's exact test.
    """
    gaps = _group_sums(np.subtract(first, second, dtype=float), groups)
    random = np.random.default_rng(0)
    swapped = np.zeros(DRAWS)
    for gap, count in zip(*np.unique(np.abs(gaps[gaps != 0]), return_counts=True), strict=True):
        swapped += gap * (2 * random.binomial(count, 0.5, DRAWS) - count)
    as_wide = np.abs(swapped) >= abs(gaps.sum()) - 1e-3  # a tie counts, despite rounding
    return float((as_wide.sum() + 1) / (DRAWS + 1))


def _group_sums(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    _, index = np.unique(np.asarray(groups), return_inverse=True)
    return np.bincount(index, weights=np.asarray(values, dtype=float)).round(6)
