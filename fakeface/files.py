"""Writes and reads the pipeline's small files, the same bytes for the same content."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fakeface.disk import NO_ROOM

if TYPE_CHECKING:
    import pandas as pd

PACKAGE = Path(__file__).parent
TEXT_COLUMNS = ("path", "label", "group", "split", "official_split", "video", "method", "sha256")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".unfinished.{path.name}")
    try:
        yield unfinished
        unfinished.replace(path)
    except OSError as error:
        if error.errno in NO_ROOM:  # a failed write names no file
            error.filename = error.filename or str(path)
        raise
    finally:
        unfinished.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, content: object) -> None:
    # DVC shows NaN as changed in every diff, so an undefined figure must be None.
    write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_table(path: Path, table: "pd.DataFrame") -> None:
    write_text(path, table.to_csv(index=False, lineterminator="\n"))


def read_table(path: Path) -> "pd.DataFrame":
    """Keeps names such as `007` and `NA` as text."""
    import pandas as pd  # slow to import, and most commands read no table

    return pd.read_csv(path, dtype=dict.fromkeys(TEXT_COLUMNS, str), keep_default_na=False)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def code_digest(*patterns: str) -> str:
    """Of the package's files that match, for what is kept only as long as its code stays."""
    code = sorted(file for pattern in patterns for file in PACKAGE.glob(pattern))
    return hashlib.sha256("".join(map(sha256_of, code)).encode()).hexdigest()
