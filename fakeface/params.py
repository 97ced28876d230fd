"""Turns a part of params.yaml into a typed, validated object."""

from copy import deepcopy
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML, YAMLError

from fakeface.errors import UserError, require_known
from fakeface.paths import PARAMS


class Settings(BaseModel):
    """Base of every settings class: frozen, and a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


S = TypeVar("S", bound=Settings)


def read_yaml(path: Path) -> dict[str, Any]:
    return deepcopy(_parse_yaml(path, path.read_bytes()))


@lru_cache(maxsize=4)  # a stage reads params.yaml several times, and the parser is slow
def _parse_yaml(path: Path, content: bytes) -> dict[str, Any]:
    stream = BytesIO(content)
    stream.name = str(path)
    # DVC's own parser, so that both read 1e-4 as a number.
    try:
        values = YAML(typ="safe").load(stream)
    except YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(values, dict):
        raise UserError(f"{path} must hold `name: value` lines.")
    return values


def parse(kind: type[S], values: object, *keys: str, file: Path = PARAMS) -> S:
    """Validates `values`, which stand under `keys` in `file`."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            name = ".".join(map(str, (*keys, *problem["loc"])))
            if problem["type"] == "missing":
                problems.append(f"{name} is missing.")
            elif problem["type"] == "extra_forbidden":
                valid = f" Choose from: {', '.join(kind.model_fields)}."
                problems.append(f"{name} is not a setting.{valid * (len(problem['loc']) == 1)}")
            else:
                reason = problem["msg"].removeprefix("Value error, ")
                problems.append(f"{name} is {problem['input']!r}. {reason}.")
        raise UserError("\n".join(f"{file}: {problem}" for problem in problems)) from error


def load(kind: type[S], *keys: str) -> S:
    """The settings under `keys`; with no keys, those top-level params that `kind` declares."""
    values: Any = read_yaml(PARAMS)
    if not keys:
        return parse(kind, {name: values[name] for name in kind.model_fields if name in values})
    for depth, key in enumerate(keys):
        where = ".".join(keys[:depth]) or "top-level"
        require_known(key, values if isinstance(values, dict) else (), f"{where} entry")
        values = values[key]
    return parse(kind, values, *keys)
