"""Our figures beside the papers': the summary, and the LightFFDNets paper's Tables 5 to 10."""

from collections.abc import Callable, Mapping, Sequence

from fakeface.evaluation.result import Result
from fakeface.report import papers
from fakeface.report.score_tables import (
    ACCURACY,
    DATASET,
    INTERVAL,
    MODEL,
    NOTES,
    ROC_AUC,
    SHORTCUT,
    SPREAD,
    class_scores,
    model_row,
)
from fakeface.report.table import Column, Row, Table, percent

PAPER = percent("Paper's (%)", optional=True)


def summary_table(results: Sequence[Result], not_run: Mapping[str, str]) -> Table:
    rows = [
        {DATASET: result.dataset}
        | model_row(
            result,
            {
                ACCURACY: result.test["accuracy"],
                INTERVAL: result.test["accuracy_interval"],
                PAPER: papers.published(result.dataset, result.model).accuracy,
                SHORTCUT: result.shortcut["accuracy"],
                ROC_AUC: result.test["roc_auc"],
                Column("Epochs", 0): result.card["epochs"],
                Column("Trials", 0): result.card["trials"],
            },
        )
        for result in results
    ]
    datasets = {result.dataset for result in results}
    for cell, reason in not_run.items():
        dataset, _, model = cell.rpartition("/")
        if dataset and dataset not in datasets:  # no section of the report would show it
            accuracy = papers.published(dataset, model).accuracy
            rows += [{DATASET: dataset, MODEL: model, PAPER: accuracy, NOTES: f"not run: {reason}"}]
    sources = dict.fromkeys(papers.SOURCE_NOTES[row[DATASET]] for row in rows if row[PAPER])
    return Table("summary", "Test results, as means over trials", rows, sources)


def paper_tables(results: Sequence[Result], not_run: Mapping[str, str]) -> list[Table]:
    """`results` are of one data set."""
    dataset = results[0].dataset
    ran = {result.model: result for result in results}
    absent = _absent_models(dataset, not_run)
    epochs = sorted({int(epoch) for result in results for epoch in result.epochs})

    def rows(ours: Callable[[Result], Row], theirs: Callable[[papers.Published], Row]) -> list[Row]:
        return [
            model_row(result, ours(result) | theirs(papers.published(dataset, model)))
            for model, result in ran.items()
        ] + [
            {MODEL: model, NOTES: f"not run: {reason}"} | theirs(papers.published(dataset, model))
            for model, reason in absent.items()
            if model not in ran
        ]

    def accuracies(result: Result, split: str) -> Row:
        reached = {int(epoch): found[split]["accuracy"] for epoch, found in result.epochs.items()}
        return {percent(f"Epoch {epoch} (%)"): reached.get(epoch) for epoch in epochs}

    def seconds(result: Result) -> Row:
        taken = {int(epoch): found["train_seconds"] for epoch, found in result.epochs.items()}
        return {Column(f"Time to {epoch} (s)", 1): taken.get(epoch) for epoch in epochs}

    def paper_accuracies(figures: dict[int, float]) -> Row:
        return {percent(f"Paper's at {n} (%)", optional=True): figures.get(n) for n in (3, 5, 10)}

    validation = rows(
        lambda result: accuracies(result, "val") | seconds(result),
        lambda paper: (
            paper_accuracies(paper.val)
            | {Column("Paper's time to 10 (s)", 0, optional=True): paper.seconds.get(10)}
        ),
    )
    test = rows(
        lambda result: (
            accuracies(result, "test")
            | {
                INTERVAL: result.test["accuracy_interval"],
                SPREAD: result.test["spread"]["accuracy"],
                SHORTCUT: result.shortcut["accuracy"],
            }
        ),
        lambda paper: (
            paper_accuracies(paper.test) | {PAPER: None if paper.test else paper.accuracy}
        ),
    )
    scores = rows(
        lambda result: class_scores(result.test),
        lambda paper: {
            Column("Paper's F1", 4, optional=True): paper.f1,
            Column("Paper's recall", 4, optional=True): paper.recall,
            Column("Paper's precision", 4, optional=True): paper.precision,
        },
    )

    timed = f"Timed on {'; '.join(dict.fromkeys(result.hardware for result in results))}."
    last = "The interval and the standard deviation (SD) are of the last epoch."
    tables = [
        Table("validation", "Validation accuracy and training time", validation, [timed]),
        Table("test", "Test accuracy", test, [last]),
        Table("scores", "F1, recall and precision, with fake as the positive class", scores),
    ]
    if dataset in papers.TABLE_NUMBERS:
        for table, number in zip(tables, papers.TABLE_NUMBERS[dataset], strict=True):
            table.title += f" (the paper's Table {number})"
        tables[0].notes.append(papers.TIME_NOTE)
        tables[2].notes.append(papers.BEST_TRIAL_NOTE)
    return tables


def _absent_models(dataset: str, not_run: Mapping[str, str]) -> dict[str, str]:
    """Why each model that a reader would look for is missing, should it be."""
    return (
        {model: "not selected" for name, model in papers.PUBLISHED if name == dataset}
        | {model: reason for model, reason in not_run.items() if "/" not in model}
        | {
            cell.removeprefix(f"{dataset}/"): reason
            for cell, reason in not_run.items()
            if cell.startswith(f"{dataset}/")
        }
    )
