"""Tables that say whether a score means anything: shortcuts, leaks, robustness and transfer."""

from collections.abc import Sequence

from fakeface.evaluation.result import Result, mark_names, marked
from fakeface.report.findings import Findings
from fakeface.report.score_tables import (
    ACCURACY,
    BALANCED,
    INTERVAL,
    NOTES,
    ROC_AUC,
    model_row,
)
from fakeface.report.table import Column, Row, Table, percent

TRAINED_ON = Column("Trained on")
SAVED_MODEL = "These are the scores of the saved model, which is the first trial's."


def shortcut_table(findings: Findings) -> Table:
    rows = [
        {
            Column("Probe"): name,
            ACCURACY: probe["accuracy"],
            INTERVAL: probe["interval"],
            Column("Flagged"): "yes" if probe["flagged"] else "no",
            NOTES: mark_names(findings.marks),
        }
        for name, probe in findings.audit["shortcuts"].items()
    ]
    note = (
        "A probe is a simple classifier on something other than the forgery. It is flagged when it "
        f"clearly beats the majority class, which scores {findings.audit['majority_accuracy']:.2%}."
    )
    return Table("shortcuts", "Shortcuts in the data", rows, [note])


def leak_table(findings: Findings) -> Table:
    counts = {
        Column(name.replace("_", " ").capitalize(), 0): count
        for name, count in findings.audit["leaks"].items()
        if name != "files"
    }
    note = "Copies of one picture are kept on one side of the split, or removed."
    return Table(
        "leaks", "Copies and leaks", [counts | {NOTES: mark_names(findings.marks)}], [note]
    )


def robustness_table(findings: Findings) -> Table:
    rows = []
    for result in findings.checked(findings.robustness):
        check = findings.robustness[result.model]
        for kind, steps in ({"none": [check["clean"]]} | check["degradations"]).items():
            rows += [
                model_row(
                    result,
                    {
                        Column("Degradation"): kind,
                        Column("Strength"): f"{step['strength']:g}" if "strength" in step else None,
                        ACCURACY: step["accuracy"],
                        ROC_AUC: step["roc_auc"],
                    },
                )
                for step in steps
            ]
    return Table("robustness", "Robustness", rows, [SAVED_MODEL])


def transfer_tables(everything: Sequence[Findings]) -> list[Table]:
    marks = {findings.dataset: findings.marks for findings in everything}
    matrix, pairs = [], []
    for findings in everything:
        for result in findings.checked(findings.transfer):
            tests = findings.transfer[result.model]
            accuracies = {
                percent(f"% on {marked(name, marks.get(name, []))}"): test["accuracy"]
                for name, test in tests.items()
            }
            seen = [
                f"{test['seen_in_training']:,} of {name}"
                for name, test in tests.items()
                if test["seen_in_training"]
            ]
            left_out = {Column("Images left out as seen"): ", ".join(seen) or "none"}
            matrix.append(_transfer_row(result, accuracies | left_out, []))
            pairs += [
                _transfer_row(
                    result,
                    {
                        Column("Tested on"): name,
                        ACCURACY: test["accuracy"],
                        BALANCED: test["balanced_accuracy"],
                        ROC_AUC: test["roc_auc"],
                        Column("Images", 0): test["images"],
                        Column("Left out as seen", 0): test["seen_in_training"],
                    },
                    marks.get(name, []),
                )
                for name, test in tests.items()
            ]
    note = "A test image is left out when the model trained on a copy of it."
    return [
        Table("transfer", "Accuracy on each data set's test images", matrix, [SAVED_MODEL, note]),
        Table("transfer_pairs", "Transfer, pair by pair", pairs),
    ]


def _transfer_row(result: Result, cells: Row, tested_marks: list[str]) -> Row:
    notes = mark_names(dict.fromkeys(result.marks + tested_marks))
    return {TRAINED_ON: result.dataset} | model_row(result, cells) | {NOTES: notes}
