"""The figures of one set of scores. Fake is the positive class; an undefined figure is None.

All come from one sort, which spares every stage the import of scikit-learn. The tests compare them.
"""

import numpy as np

FALSE_ALARM_LIMIT = 0.01
RELIABILITY_BINS = 10

Figures = dict[str, float | None]


def called_fake(logits: np.ndarray) -> np.ndarray:
    return np.asarray(logits) >= 0


def confusion(labels: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Counts, as [actual][predicted] with real first."""
    cells = 2 * np.asarray(labels, dtype=int) + called_fake(logits)
    return np.bincount(cells, minlength=4).reshape(2, 2)


def classification_metrics(labels: np.ndarray, logits: np.ndarray) -> Figures:
    (passed, false_alarms), (missed, caught) = confusion(labels, logits).tolist()
    reals, fakes = passed + false_alarms, missed + caught
    figures = {
        "accuracy": _share(passed + caught, reals + fakes),
        "balanced_accuracy": _share(passed * fakes + caught * reals, 2 * reals * fakes),
        "precision": _share(caught, caught + false_alarms),
        "recall": _share(caught, fakes),
        "f1": _share(2 * caught, 2 * caught + false_alarms + missed),
        "roc_auc": None,
        "pr_auc": None,
    }
    if reals and fakes:
        alarm_rate, recall, precision = threshold_sweep(labels, logits)
        figures["roc_auc"] = float(np.trapezoid(recall, alarm_rate))
        figures["pr_auc"] = float(np.diff(recall) @ precision[1:])
    return figures


def operating_points(labels: np.ndarray, logits: np.ndarray) -> Figures:
    """Needs both classes."""
    alarm_rate, recall, _ = threshold_sweep(labels, logits)
    return {
        "equal_error_rate": float(np.interp(0, alarm_rate - (1 - recall), alarm_rate)),
        "detection_at_1pct": float(recall[alarm_rate <= FALSE_ALARM_LIMIT].max()),
    }


def threshold_sweep(
    labels: np.ndarray, logits: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """False-alarm rate, recall and precision as the threshold falls from above every score."""
    _, rank = np.unique(-np.asarray(logits, dtype=float), return_inverse=True)
    flagged = np.bincount(rank).cumsum()
    caught = np.bincount(rank, weights=np.asarray(labels, dtype=float)).cumsum()
    false_alarms = flagged - caught
    return (
        np.r_[0, false_alarms / false_alarms[-1]],
        np.r_[0, caught / caught[-1]],
        np.r_[1, caught / flagged],
    )


def reliability(
    labels: np.ndarray, probabilities: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mean probability, share of fakes and number of images, in each bin that is not empty."""
    bins = np.minimum((probabilities * RELIABILITY_BINS).astype(int), RELIABILITY_BINS - 1)
    _, index, counts = np.unique(bins, return_inverse=True, return_counts=True)
    return np.bincount(index, probabilities) / counts, np.bincount(index, labels) / counts, counts


def calibration_error(labels: np.ndarray, probabilities: np.ndarray) -> float:
    predicted, observed, counts = reliability(labels, probabilities)
    return float(np.average(np.abs(predicted - observed), weights=counts))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
