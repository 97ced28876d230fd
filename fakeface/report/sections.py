"""What the report says, in which order, whatever the format."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from matplotlib.figure import Figure

from fakeface.evaluation.result import mark_meanings
from fakeface.report import check_tables, figures, score_tables
from fakeface.report.findings import Findings
from fakeface.report.paper_tables import paper_tables, summary_table
from fakeface.report.summary_figure import summary_figure
from fakeface.report.table import Table


@dataclass(frozen=True)
class Picture:
    path: str  # from the report's folder
    caption: str
    draw: Callable[[], Figure]


@dataclass
class Section:
    title: str
    tables: list[Table]
    folder: str = ""  # of its CSV files, under tables/
    paragraphs: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.tables = [table for table in self.tables if table.rows]


def sections(everything: Sequence[Findings], not_run: Mapping[str, str]) -> list[Section]:
    """The summary comes first."""
    results = [result for findings in everything for result in findings.results]
    caption = "Test accuracy, as the mean over trials. The interval resamples whole groups."
    summary = Section(
        "Summary",
        [summary_table(results, not_run)],
        warnings=mark_meanings(mark for result in results for mark in result.marks)
        + [warning for result in results for warning in result.shortcut_warning()],
        pictures=[Picture("summary.png", caption, partial(summary_figure, everything))],
    )
    datasets = [_dataset_section(findings, not_run) for findings in everything]
    transfer = Section("Transfer", check_tables.transfer_tables(everything))
    return [section for section in (summary, *datasets, transfer) if section.tables]


def _dataset_section(findings: Findings, not_run: Mapping[str, str]) -> Section:
    results = findings.results
    drawings = [
        ("time", figures.time_figure, "Each point gives its epoch and its 95% interval."),
        ("learning", figures.learning_figure, "Learning curves, as means over trials."),
        ("confusion", figures.confusion_figure, "Test images, as means over trials."),
    ]
    if any(check["degradations"] for check in findings.robustness.values()):
        drawings += [("robustness", figures.robustness_figure, "Test images, degraded by steps.")]
    return Section(
        findings.title,
        [
            *paper_tables(results, not_run),
            score_tables.paired_table(results),
            check_tables.shortcut_table(findings),
            check_tables.leak_table(findings),
            score_tables.confusion_table(results),
            score_tables.video_table(results),
            score_tables.method_table(results),
            score_tables.calibration_table(results),
            score_tables.cost_table(results),
            check_tables.robustness_table(findings),
        ],
        folder=findings.dataset,
        paragraphs=[_describe(findings)],
        pictures=[
            Picture(f"figures/{findings.dataset}/{name}.png", caption, partial(draw, findings))
            for name, draw, caption in drawings
        ],
    )


def _describe(findings: Findings) -> str:
    data, shortcut = findings.results[0].data, findings.results[0].shortcut
    counts = "; ".join(
        f"{split} {count['real']:,} and {count['fake']:,}"
        for split, count in data["counts"].items()
    )
    left_out = ", ".join(
        f"{reason.replace('_', ' ')} {count:,}" for reason, count in data["left_out"].items()
    )
    return (
        f"Real and fake images: {counts}. Left out: {left_out or 'nothing'}. "
        f"The best shortcut, {shortcut['name']}, scores {shortcut['accuracy']:.2%}. "
        f"Test fingerprint {data['test_fingerprint']}."
    )
