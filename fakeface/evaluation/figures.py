"""The two figures of a run. The report draws its learning curves and matrices with these too."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from fakeface.data.source import LABELS
from fakeface.evaluation.result import Result
from fakeface.evaluation.style import BLUE, GREEN, GREY, INK, ORANGE, RED, add_title, new_figure

if TYPE_CHECKING:
    import pandas as pd

LINES = {"train": ("training", ORANGE), "val": ("validation", BLUE), "test": ("test", GREEN)}


def learning_figure(result: Result) -> Figure:
    figure = new_figure(6.5, 2.8)
    add_title(figure, result.title)
    accuracy, loss = figure.subplots(1, 2)
    draw_learning(accuracy, result, "accuracy")
    draw_learning(loss, result, "loss")
    add_legend(figure)
    return figure


def scores_figure(result: Result, curves: dict[str, "pd.DataFrame"]) -> Figure:
    figure = new_figure(6.5, 5.6)
    add_title(figure, result.title)
    figure.supxlabel(f"{result.score_sentence()} {trials_note(result)}", size=7.5, wrap=True)
    (matrix, roc), (pr, calibration) = figure.subplots(2, 2)
    test = result.test
    draw_confusion(matrix, result)
    matrix.set_title("Confusion matrix")

    roc.plot("false_alarm_rate", "recall", data=curves["roc"])
    roc.set(title=f"ROC, area {test['roc_auc']:.3f}", xlabel="False-alarm rate", ylabel="Recall")
    pr.plot("recall", "precision", data=curves["pr"])
    pr.set(title=f"Precision and recall, area {test['pr_auc']:.3f}")
    pr.set(xlabel="Recall", ylabel="Precision")

    bins = curves["reliability"]
    calibration.plot("probability", "share_fake", data=bins, linewidth=0.8)
    areas = 4 + 80 * bins["images"] / bins["images"].max()
    calibration.scatter("probability", "share_fake", s=areas, data=bins, clip_on=False)
    calibration.set(title=f"Reliability, calibration error {test['calibration_error']:.3f}")
    calibration.set(xlabel="Probability of fake (dot area: images)", ylabel="Share that is fake")

    share_fake = test["counts"]["fake"] / sum(test["counts"].values())
    for axes, reference in ((roc, [0, 1]), (pr, [share_fake] * 2), (calibration, [0, 1])):
        axes.plot([0, 1], reference, ":", color=GREY, linewidth=0.8)
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        axes.grid()
    return figure


def draw_learning(axes: Axes, result: Result, measure: str) -> None:
    for split, (name, colour) in LINES.items():
        if values := result.history.get(f"{split}_{measure}"):
            axes.plot(result.history["epoch"], values, ".-", color=colour, label=name)
    if measure == "accuracy":
        label = "best shortcut (test)"
        axes.axhline(result.shortcut["accuracy"], color=RED, ls="--", linewidth=1, label=label)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axes.set(xlabel="Epoch", ylabel=measure.capitalize())
    axes.grid()


def draw_confusion(axes: Axes, result: Result) -> None:
    counts = np.array(result.test["confusion"])
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        text = f"{counts[row, column]:,.1f}".removesuffix(".0") + f"\n{share:.1%}"
        axes.text(column, row, text, ha="center", va="center", c="white" if share > 0.6 else INK)
    axes.set_xticks([0, 1], LABELS)
    axes.set_yticks([0, 1], LABELS)
    axes.set(xlabel="Predicted", ylabel="Actual")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def add_legend(figure: Figure, columns: int = 4) -> None:
    """One entry for each label, whichever panels use it."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def trials_note(result: Result) -> str:
    trials = result.card["trials"]
    return f"Mean of {trials} trials." if trials > 1 else "One trial."
