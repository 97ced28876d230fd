"""The report's figures of one data set."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter

from fakeface.evaluation.figures import add_legend, draw_confusion, draw_learning
from fakeface.evaluation.result import Result
from fakeface.evaluation.style import COLOURS, GREY, INK, RED, add_title, new_figure
from fakeface.report.findings import Findings

MARKERS = "os^Dv"  # five, against six colours: no two of thirty models look the same
STRENGTHS = {
    "jpeg": "JPEG quality",
    "downscale": "Downscaled to",
    "blur": "Blur sigma",
    "noise": "Noise sigma",
    "crop": "Share cropped",
    "shift": "Share shifted",
}


def time_figure(findings: Findings) -> Figure:
    figure = new_figure(7, 3.4 + 0.18 * ceil(len(findings.results) / 3))
    add_title(figure, f"Accuracy against training time on {findings.title}")
    axes = figure.subplots()
    for index, result in enumerate(findings.results):
        seconds = [found["train_seconds"] for found in result.epochs.values()]
        accuracy = [found["test"]["accuracy"] for found in result.epochs.values()]
        low, high = np.transpose(
            [found["test"]["accuracy_interval"] for found in result.epochs.values()]
        )
        look = _look(index)
        axes.vlines(seconds, low, high, color=look["color"], alpha=0.35)
        axes.plot(seconds, accuracy, label=findings.label(result), **look)
        for epoch, x, y in zip(result.epochs, seconds, accuracy, strict=True):
            axes.annotate(epoch, (x, y), (3, 3), textcoords="offset points", size=6, color=GREY)
    shortcut = findings.results[0].shortcut["accuracy"]
    axes.axhline(shortcut, color=RED, ls="--", linewidth=1, label="best shortcut")
    hardware = "\nand ".join(dict.fromkeys(result.hardware for result in findings.results))
    axes.set(xscale="log", xlabel=f"Seconds a trial, on {hardware}", ylabel="Test accuracy")
    shortest, longest = axes.dataLim.intervalx
    axes.set_xlim(shortest / 1.6, longest * 1.6)  # wide enough to hold a tick
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    add_legend(figure, columns=3)
    return figure


def learning_figure(findings: Findings) -> Figure:
    figure = _per_model(findings, "Accuracy by epoch", partial(draw_learning, measure="accuracy"))
    for axes in figure.axes[1:]:
        axes.sharey(figure.axes[0])
    figure.axes[0].autoscale(axis="y")
    add_legend(figure)
    return figure


def confusion_figure(findings: Findings) -> Figure:
    return _per_model(findings, "Confusion matrices", draw_confusion)


def robustness_figure(findings: Findings) -> Figure:
    kinds = list(next(iter(findings.robustness.values()))["degradations"])
    figure = new_figure(max(6, 1.6 * len(kinds)), 3.8 + 0.18 * ceil(len(findings.results) / 3))
    add_title(figure, f"Robustness on {findings.title}")
    grid = figure.subplots(2, len(kinds), sharex="col", sharey="row", squeeze=False)
    for (row, column), axes in np.ndenumerate(grid):
        measure, kind = ("accuracy", "roc_auc")[row], kinds[column]
        for index, result in enumerate(findings.checked(findings.robustness)):
            check = findings.robustness[result.model]
            steps = check["degradations"][kind]
            strengths = ["clean", *(f"{step['strength']:g}" for step in steps)]
            values = [step[measure] for step in (check["clean"], *steps)]
            axes.plot(strengths, values, label=findings.label(result), **_look(index))
        axes.axhline(0.5, color=INK, ls=":", linewidth=0.8)
        axes.set(xlabel=STRENGTHS.get(kind, kind), ylabel=("Accuracy", "ROC AUC")[row])
        axes.label_outer()
        axes.grid()
    grid[0, 0].yaxis.set_major_formatter(PercentFormatter(1))
    add_legend(figure, columns=3)
    return figure


def _per_model(findings: Findings, title: str, draw: Callable[[Axes, Result], None]) -> Figure:
    rows = ceil(len(findings.results) / 4)
    columns = ceil(len(findings.results) / rows)
    figure = new_figure(max(5.2, 2.2 * columns), 0.6 + 1.9 * rows)
    add_title(figure, f"{title} on {findings.title}")
    for place, result in enumerate(findings.results, start=1):
        axes = figure.add_subplot(rows, columns, place)
        draw(axes, result)
        axes.set_title(findings.label(result).replace(" (", "\n("))
    return figure


def _look(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}
