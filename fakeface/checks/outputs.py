"""A check's files: its details, its headline metrics, and the points of its plot."""

from typing import Any

import pandas as pd

from fakeface import paths
from fakeface.files import write_json, write_table

FIGURES = ["accuracy", "roc_auc"]
COUNTS = ["not_scored", "seen_in_training"]


def write_check(
    dataset: str, name: str, details: object, conditions: dict[str, Any], marks: list[str]
) -> None:
    headlines = {
        condition: {key: found[key] and round(found[key], 4) for key in FIGURES}
        | {key: found[key] for key in COUNTS if found.get(key)}
        for condition, found in conditions.items()
    }
    marked = {"marks": ", ".join(marks)} if marks else {}
    write_json(paths.details(dataset, name), details)
    write_json(paths.metrics(dataset, name), marked | headlines)
    points = pd.DataFrame.from_dict(headlines, orient="index")[FIGURES].assign(**marked)
    write_table(paths.plots(dataset, f"{name}.csv"), points.reset_index(names="condition"))
