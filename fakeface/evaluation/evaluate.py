"""Turns a run's per-image scores into a Result. Every figure is a mean over trials."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fakeface.errors import UserError
from fakeface.evaluation import metrics
from fakeface.evaluation.intervals import ALPHA, accuracy_interval, paired_p_value
from fakeface.evaluation.result import Result
from fakeface.evaluation.run import SCORED_SPLITS, Run


def evaluate(dataset: str, model: str, run: Run, audit: dict[str, Any]) -> Result:
    rows, labels = run.rows["test"], run.labels["test"]
    logits = run.scores("logit", "test", run.epochs[-1])
    correct, groups = _correct(labels, logits), _groups(rows)
    clips = _clips(rows, labels, logits)
    random_weights = ["random_weights"] if run.card["initial_weights"] == "random" else []
    return Result(
        dataset=dataset,
        model=model,
        marks=run.card["data"]["marks"] + random_weights,
        card=run.card,
        timing=run.timing,
        history=run.mean_history.reset_index().replace([np.nan, np.inf], None).to_dict("list"),
        epochs={
            str(epoch): {split: _split_summary(run, split, epoch) for split in SCORED_SPLITS}
            | {"train_seconds": float(np.mean(run.timing["train_seconds"][str(epoch)]))}
            for epoch in run.epochs
        },
        shortcut=_against_shortcut(dataset, audit, correct, groups),
        videos=_summary(*clips) if len(clips[0]) else None,
        methods=_methods(rows, labels, logits),
        correct=correct.tolist(),
        groups=groups.tolist(),
    )


def _split_summary(run: Run, split: str, epoch: int) -> dict[str, Any]:
    rows, labels = run.rows[split], run.labels[split]
    logits = run.scores("logit", split, epoch)
    extras = [
        metrics.operating_points(labels, trial)
        | {"calibration_error": metrics.calibration_error(labels, probabilities)}
        for trial, probabilities in zip(
            logits, run.scores("probability", split, epoch), strict=True
        )
    ]
    return _summary(rows, labels, logits, extras)


def _summary(
    rows: pd.DataFrame,
    labels: np.ndarray,
    logits: np.ndarray,
    extras: Sequence[metrics.Figures] = (),
) -> dict[str, Any]:
    """`logits` is trials × rows, and `extras` holds further figures of each trial."""
    trials = [metrics.classification_metrics(labels, trial) for trial in logits]
    for figures, extra in zip(trials, extras, strict=False):
        figures.update(extra)
    defined = {
        name: [value for figures in trials if (value := figures[name]) is not None]
        for name in trials[0]
    }
    confusions = np.array([metrics.confusion(labels, trial) for trial in logits])
    return {
        name: float(np.mean(values)) if values else None for name, values in defined.items()
    } | {
        "accuracy_interval": accuracy_interval(_correct(labels, logits), _groups(rows)),
        "spread": {
            name: float(np.std(values, ddof=1)) if len(values) > 1 else None
            for name, values in defined.items()
        },
        "confusion": confusions.mean(axis=0).tolist(),
        "counts": {"real": int((labels == 0).sum()), "fake": int(labels.sum())},
        "trials": [
            figures | {"confusion": counts.tolist()}
            for figures, counts in zip(trials, confusions, strict=True)
        ],
    }


def _clips(
    rows: pd.DataFrame, labels: np.ndarray, logits: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """A row, a label and a mean logit for each video. Photographs belong to none."""
    frames = np.flatnonzero(rows["video"] != "")
    _, first, clip = np.unique(
        rows["video"].to_numpy()[frames], return_index=True, return_inverse=True
    )
    means = [np.bincount(clip, trial[frames]) / np.bincount(clip) for trial in logits]
    return rows.iloc[frames[first]], labels[frames[first]], np.array(means)


def _methods(rows: pd.DataFrame, labels: np.ndarray, logits: np.ndarray) -> dict[str, Any]:
    """Each method's fakes, set against all the real images."""
    names = sorted(set(rows["method"][labels == 1]))
    if names == [""]:
        return {}
    methods = {}
    for name in names:
        fakes = (labels == 1) & (rows["method"] == name).to_numpy()
        kept = fakes | (labels == 0)
        chosen = rows[kept], labels[kept], logits[:, kept]
        clips = _clips(*chosen)
        caught = _correct(labels[fakes], logits[:, fakes])
        methods[name or "unnamed"] = _summary(*chosen) | {
            "recall_interval": accuracy_interval(caught, _groups(rows[fakes])),
            "videos": _summary(*clips) if clips[1].any() else None,
        }
    return methods


def _against_shortcut(
    dataset: str, audit: dict[str, Any], correct: np.ndarray, groups: np.ndarray
) -> dict[str, Any]:
    best = audit["shortcuts"][audit["best"]]
    if len(best["correct"]) != len(correct):
        raise UserError(f"The audit of '{dataset}' is of another test set. Run `dvc repro`.")
    p_value = paired_p_value(correct, np.array(best["correct"]), groups)
    return {
        "name": audit["best"],
        "accuracy": best["accuracy"],
        "p_value": p_value,
        "beaten": bool(p_value < ALPHA and correct.mean() > np.mean(best["correct"])),
    }


def _correct(labels: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """For each image, the share of trials that got it right."""
    return (metrics.called_fake(logits) == labels).mean(axis=0)


def _groups(rows: pd.DataFrame) -> np.ndarray:
    return pd.factorize(rows["group"])[0]
