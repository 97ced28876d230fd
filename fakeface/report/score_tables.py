"""Tables of our own scores on one data set. The report and a model's card both use them."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from fakeface.evaluation.intervals import ALPHA, paired_p_value
from fakeface.evaluation.result import Result, mark_names
from fakeface.report.table import Column, Row, Table, percent

DATASET, MODEL, NOTES = Column("Data set"), Column("Model"), Column("Notes", optional=True)
ACCURACY, INTERVAL = percent("Accuracy (%)"), percent("95% interval", interval=True)
BALANCED, SHORTCUT = percent("Balanced accuracy (%)"), percent("Best shortcut (%)")
SPREAD = percent("SD over trials", optional=True)
F1, RECALL, PRECISION = Column("F1", 4), Column("Recall", 4), Column("Precision", 4)
ROC_AUC, PR_AUC = Column("ROC AUC", 4), Column("PR AUC", 4)


def model_row(result: Result, cells: Row) -> Row:
    """The marks are a column, so that they stay with a row in every format."""
    return {MODEL: result.model} | cells | {NOTES: mark_names(result.marks)}


def class_scores(summary: dict) -> Row:
    names = {F1: "f1", RECALL: "recall", PRECISION: "precision"}
    names |= {ROC_AUC: "roc_auc", PR_AUC: "pr_auc"}
    return {column: summary[name] for column, name in names.items()}


def confusion_table(results: Sequence[Result]) -> Table:
    outcomes = ("Real called real", "Real called fake", "Fake called real", "Fake called fake")
    columns = [Column(outcome, 1) for outcome in outcomes]
    rows = [
        model_row(result, dict(zip(columns, np.ravel(result.test["confusion"]), strict=True)))
        for result in results
    ]
    return Table("confusion", "Confusion counts on the test images", rows)


def calibration_table(results: Sequence[Result]) -> Table:
    columns = {
        percent("Calibration error (%)"): "calibration_error",
        percent("Equal error rate (%)"): "equal_error_rate",
        percent("Detected at 1% false alarms (%)"): "detection_at_1pct",
    }
    rows = [
        model_row(result, {column: result.test[name] for column, name in columns.items()})
        for result in results
    ]
    reals = results[0].test["counts"]["real"]
    notes = [f"With {reals} real test images, 1% means no false alarm at all."] * (reals < 100)
    return Table("calibration", "Calibration and operating points", rows, notes)


def cost_table(results: Sequence[Result]) -> Table:
    rows = [
        model_row(
            result,
            {
                Column("Learnable weights", 0): result.card["weights"],
                Column("Training (s)", 1): result.last["train_seconds"],
                Column("Inference (images/s)", 0): result.timing["inference_images_per_second"],
                Column("Hardware"): result.hardware,
            },
        )
        for result in results
    ]
    return Table("cost", "Size and speed", rows)


def video_table(results: Sequence[Result]) -> Table:
    rows = [
        model_row(
            result,
            {
                Column("Per"): unit,
                Column("Real", 0): summary["counts"]["real"],
                Column("Fake", 0): summary["counts"]["fake"],
                ACCURACY: summary["accuracy"],
                INTERVAL: summary["accuracy_interval"],
                RECALL: summary["recall"],
                ROC_AUC: summary["roc_auc"],
            },
        )
        for result in results
        if result.videos
        for unit, summary in (("frame", result.test), ("video", result.videos))
    ]
    note = "A video's score is the mean logit of its frames. Photographs count only as frames."
    return Table("videos", "Per frame and per video", rows, [note])


def method_table(results: Sequence[Result]) -> Table:
    per_video = percent("Videos detected (%)", optional=True)
    rows = [
        model_row(
            result,
            {
                Column("Method"): method,
                Column("Fakes", 0): summary["counts"]["fake"],
                percent("Detected (%)"): summary["recall"],
                INTERVAL: summary["recall_interval"],
                BALANCED: summary["balanced_accuracy"],
                ROC_AUC: summary["roc_auc"],
                per_video: summary["videos"] and summary["videos"]["recall"],
            },
        )
        for result in results
        for method, summary in result.methods.items()
    ]
    note = "Each method's fakes are set against all the real test images."
    return Table("methods", "Per manipulation method", rows, [note])


def paired_table(results: Sequence[Result]) -> Table:
    ranked = sorted(results, key=lambda result: -result.test["accuracy"])
    alike: dict[str, list[str]] = {result.model: [] for result in ranked}
    for first, second in combinations(ranked, 2):
        p = paired_p_value(*map(np.array, (first.correct, second.correct, first.groups)))
        if p >= ALPHA:
            alike[first.model].append(f"{second.model} (p = {p:.2f})")
            alike[second.model].append(f"{first.model} (p = {p:.2f})")
    rows = [
        model_row(
            result,
            {
                ACCURACY: result.test["accuracy"],
                Column("Cannot be told apart from"): ", ".join(alike[result.model]) or "no other",
            },
        )
        for result in ranked
        if len(ranked) > 1
    ]
    note = (
        "A paired test on the same images, by whole groups, at the 5% level for each pair. "
        "It compares these trained models; other seeds may rank them differently."
    )
    return Table("paired", "Which models this test set cannot tell apart", rows, [note])
