"""Temperature scaling: it corrects a model's confidence, and changes none of its verdicts."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit


def cross_entropy(logits: np.ndarray, targets: np.ndarray) -> float:
    logits = logits.astype(np.float64)
    return float(np.mean(np.logaddexp(0, logits) - targets * logits))


def fit_temperature(logits: np.ndarray, labels: np.ndarray) -> float:
    # Platt's softened targets: a validation set without one error does not prove certainty.
    fakes, reals = labels.sum(), (1 - labels).sum()
    targets = np.where(labels, (fakes + 1) / (fakes + 2), 1 / (reals + 2))
    best = minimize_scalar(lambda log: cross_entropy(logits / np.exp(log), targets), bounds=(-7, 9))
    return float(f"{np.exp(best.x):.5g}")


def calibrated(logits: np.ndarray, temperature: float) -> np.ndarray:
    return expit(logits.astype(np.float64) / temperature)
