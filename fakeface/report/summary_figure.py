"""The one picture of a study: our test accuracy, the paper's, and the best shortcut's."""

from collections.abc import Sequence
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, PercentFormatter

from fakeface.evaluation.figures import add_legend
from fakeface.evaluation.style import BLUE, GREY, INK, RED, new_figure
from fakeface.report.findings import Findings
from fakeface.report.papers import published

MOST_ROWS_IN_ONE_COLUMN = 18


def summary_figure(everything: Sequence[Findings]) -> Figure:
    sizes = [len(findings.results) for findings in everything]
    columns = 2 if sum(sizes) > MOST_ROWS_IN_ONE_COLUMN and len(sizes) > 1 else 1
    heights = [max(sizes[start : start + columns]) + 0.7 for start in range(0, len(sizes), columns)]
    figure = new_figure(2 + 4.8 * columns, 0.8 + 0.55 * len(heights) + 0.23 * sum(heights))
    figure.suptitle("Test accuracy, beside what a shortcut in the data scores")
    grid = figure.add_gridspec(ceil(len(sizes) / columns), columns, height_ratios=heights)
    lowest = min(
        min(result.test["accuracy_interval"][0], result.shortcut["accuracy"], 0.5)
        for findings in everything
        for result in findings.results
    )
    for index, findings in enumerate(everything):
        axes = figure.add_subplot(grid[index])
        axes.set_xlim(lowest - 0.02, 1.02)
        axes.set_ylim(heights[index // columns] - 1.2, -1.2)
        _draw_dataset(axes, findings)
    add_legend(figure)
    return figure


def _draw_dataset(axes: Axes, findings: Findings) -> None:
    def beside(text: str, row: float, points: float, colour: str, weight: str = "normal") -> None:
        axes.annotate(
            text,
            (1, row),
            (points, 0),
            xycoords=axes.get_yaxis_transform(),
            textcoords="offset points",
            ha="right",
            va="center",
            color=colour,
            weight=weight,
        )

    papers = [published(findings.dataset, result.model).accuracy for result in findings.results]
    for row, (result, paper) in enumerate(zip(findings.results, papers, strict=True)):
        ours = result.test["accuracy"]
        axes.hlines(row, *result.test["accuracy_interval"], color=BLUE, linewidth=5, alpha=0.3)
        axes.plot(ours, row, "o", color=BLUE, ms=6, label="ours, with its 95% interval")
        beside(f"{ours:.2%}", row, 42, BLUE, "bold")
        if paper:
            axes.plot(paper, row, "D", mfc="none", color=INK, ms=6, label="the paper's figure")
            beside(f"{paper:.2%}", row, 82, INK)
    beside("ours", -0.85, 42, GREY)
    beside("paper" if any(papers) else "", -0.85, 82, GREY)

    shortcut = findings.results[0].shortcut
    axes.axvline(shortcut["accuracy"], color=RED, ls="--", lw=1.1, zorder=1, label="best shortcut")
    on_the_left = shortcut["accuracy"] > sum(axes.get_xlim()) / 2
    axes.annotate(
        f"{shortcut['name']} shortcut {shortcut['accuracy']:.2%}",
        (shortcut["accuracy"], -0.85),
        (-4 if on_the_left else 4, 0),
        textcoords="offset points",
        ha="right" if on_the_left else "left",
        va="center",
        color=RED,
    )
    axes.set_title(findings.title, loc="left", weight="bold")
    axes.set_yticks(range(len(papers)), map(findings.label, findings.results))
    axes.xaxis.set_major_locator(MultipleLocator(0.1))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
