"""Which data sets, models and checks a run covers."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Literal

from pydantic import Field

from fakeface.errors import UserError, require_known
from fakeface.params import Settings

SOURCE_TABLES = ("folder", "kaggle", "video", "mix", "union")


class Selection(Settings):
    datasets: list[str] = Field(min_length=1)
    models: list[str] = Field(min_length=1)
    checks: list[Literal["robustness", "transfer"]]

    def cells(self) -> dict[tuple[str, str], Sequence[str]]:
        return dict.fromkeys(product(self.datasets, self.models), self.checks)

    def require_declared(self, params: dict[str, Any]) -> None:
        sources = {"demo", *(name for table in SOURCE_TABLES for name in params.get(table, ()))}
        for dataset in self.datasets:
            require_known(dataset, params["dataset"], "data set")
            if dataset not in sources:
                raise UserError(
                    f"params.yaml: the data set '{dataset}' has no source. "
                    f"Add an entry for it under one of: {', '.join(SOURCE_TABLES)}."
                )
        for model in self.models:
            require_known(model, params["model"], "model")
