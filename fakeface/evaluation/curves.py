"""The points of a run's plots. Their number does not depend on the size of the test set."""

import numpy as np
import pandas as pd

from fakeface.data.source import LABELS
from fakeface.evaluation.metrics import reliability, threshold_sweep
from fakeface.evaluation.result import Result
from fakeface.evaluation.run import Run

# The same for every run, so that two revisions' files differ only where their curves do.
GRID = np.linspace(0, 1, 101)


def curves(run: Run, result: Result) -> dict[str, pd.DataFrame]:
    """By file name. All are means over trials, and of the last epoch where they have no epochs."""
    labels, epoch = run.labels["test"], run.epochs[-1]
    sweeps = [threshold_sweep(labels, trial) for trial in run.scores("logit", "test", epoch)]
    recalls = [np.interp(GRID, alarm_rate, recall) for alarm_rate, recall, _ in sweeps]
    precisions = [
        precision[1:][np.searchsorted(recall[1:], GRID - 1e-12)] for _, recall, precision in sweeps
    ]
    probabilities = run.scores("probability", "test", epoch)
    trials = len(probabilities)
    predicted, observed, counts = reliability(np.tile(labels, trials), probabilities.ravel())
    tables = {
        "accuracy": _learning_curve(result, "accuracy"),
        "loss": _learning_curve(result, "loss"),
        "confusion": {
            "actual": np.repeat(LABELS, 2),
            "predicted": np.tile(LABELS, 2),
            "images": np.ravel(result.test["confusion"]),
        },
        "roc": {"false_alarm_rate": np.r_[0, GRID], "recall": np.r_[0, np.mean(recalls, axis=0)]},
        "pr": {"recall": GRID, "precision": np.mean(precisions, axis=0)},
        "reliability": {
            "probability": predicted,
            "share_fake": observed,
            "images": counts / trials,
        },
    }
    return {
        name: pd.DataFrame(table).round(4).assign(marks=" ".join(result.marks))
        for name, table in tables.items()
    }


def _learning_curve(result: Result, figure: str) -> pd.DataFrame:
    history = pd.DataFrame(result.history, dtype=float).astype({"epoch": int}).set_index("epoch")
    lines = history.filter(like=f"_{figure}").rename(columns=lambda name: name.split("_")[0])
    return lines.reset_index().melt("epoch", var_name="split", value_name=figure)
