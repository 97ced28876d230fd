"""Reads the details of the chosen cells, and nothing else that may lie beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fakeface import paths
from fakeface.errors import UserError
from fakeface.evaluation.result import Result, marked
from fakeface.files import read_json


@dataclass(frozen=True)
class Findings:
    """All that is known of one data set. A check is keyed by model, and empty if not chosen."""

    dataset: str
    results: list[Result]
    audit: dict[str, Any]
    robustness: dict[str, Any]
    transfer: dict[str, Any]

    @property
    def marks(self) -> list[str]:
        return self.results[0].data["marks"]

    @property
    def title(self) -> str:
        return marked(self.dataset, self.marks)

    def checked(self, check: dict[str, Any]) -> list[Result]:
        return [result for result in self.results if result.model in check]

    def label(self, result: Result) -> str:
        """The model's name, with the marks that the data set's title lacks."""
        return marked(result.model, [mark for mark in result.marks if mark not in self.marks])


Cells = Mapping[tuple[str, str], Sequence[str]]  # the checks of each (data set, model)


def read_findings(cells: Cells, root: Path) -> list[Findings]:
    if not cells:
        raise UserError("There is nothing to report. Select a data set and a model.")
    models: dict[str, dict[str, Sequence[str]]] = {}
    for (dataset, model), checks in cells.items():
        models.setdefault(dataset, {})[model] = checks
    return [_read_dataset(dataset, names, root) for dataset, names in models.items()]


def _read_dataset(dataset: str, models: dict[str, Sequence[str]], root: Path) -> Findings:
    def read(name: str) -> Any:
        path = root / paths.details(dataset, name)
        if not path.is_file():
            raise UserError(
                f"{path} is missing. Check `datasets`, `models` and `checks` in params.yaml, "
                "then run `dvc repro`."
            )
        return read_json(path)

    def check(name: str) -> dict[str, Any]:
        return {model: read(f"{model}.{name}") for model in models if name in models[model]}

    first, *others = results = [Result(**read(model)) for model in models]
    for other in others:
        if other.data["test_fingerprint"] != first.data["test_fingerprint"]:
            raise UserError(
                f"{first.model} and {other.model} were scored on different test sets of "
                f"'{dataset}', so they do not compare. Run `dvc repro`."
            )
    return Findings(dataset, results, read("audit"), check("robustness"), check("transfer"))
