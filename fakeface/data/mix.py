"""A source made of the real images of one source and the fakes of another."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd
from pydantic import Field

from fakeface.data.selection import lot
from fakeface.data.source import Item, Label, Provenance, Source, write_source
from fakeface.disk import require_space
from fakeface.errors import UserError
from fakeface.params import Settings


class Mix(Settings):
    """A count of None takes every image of that class."""

    real: str
    real_count: int | None = Field(default=None, ge=1, strict=True)
    fake: str
    fake_count: int | None = Field(default=None, ge=1, strict=True)


def write_mix(
    mix: Mix, sources: Mapping[str, Source], partial_data: bool, out: Path
) -> pd.DataFrame:
    """`sources` holds the mix's sources by name. Returns the manifest."""
    provenance = merge([source.provenance for source in sources.values()])
    sides: tuple[tuple[Label, str, int | None], ...] = (
        ("real", mix.real, mix.real_count),
        ("fake", mix.fake, mix.fake_count),
    )
    drawn, missing = [], 0
    for label, name, count in sides:
        manifest = sources[name].manifest
        rows = manifest[manifest["label"] == label]
        if rows.empty:
            raise UserError(f"mix.{out.name}.{label} is '{name}', which has no {label} images.")
        if count and count > len(rows):
            if not partial_data:
                raise UserError(
                    f"mix.{out.name}.{label}_count is {count:,}, but '{name}' has {len(rows):,} "
                    f"{label} images. Lower it, or set `partial_data: true` to take them all "
                    "and mark the results as partial."
                )
            missing += count - len(rows)
        drawn.append((name, draw(rows, count)))
    if missing:
        provenance.marks = sorted({*provenance.marks, "partial"})
        provenance.counts["missing_from_mix"] = missing
    require_space(out, sum(int(rows["length"].sum()) for _, rows in drawn))
    items = (item for name, rows in drawn for item in items_of(name, sources[name], rows))
    return write_source(out, items, provenance)


def draw(rows: pd.DataFrame, count: int | None) -> pd.DataFrame:
    """`count` rows, taken in rounds of one from each group, so long videos do not crowd in."""
    shuffled = rows.sort_values("path", key=lambda paths: paths.map(lot))
    turns = shuffled.assign(
        round=shuffled.groupby("group").cumcount(), place=shuffled["group"].map(lot)
    )
    return turns.sort_values(["round", "place"]).iloc[:count].sort_values("path")[rows.columns]


def items_of(name: str, source: Source, rows: pd.DataFrame) -> Iterator[Item]:
    """Rows that have been split keep their split, as an official one."""
    # Prefixed by source, not by class: when one source gives both, a video and its fakes
    # stay one group.
    for row, content in zip(rows.itertuples(), source.contents(rows["path"]), strict=True):
        yield Item(
            f"{name}/{row.path}",
            row.label,
            content,
            group=f"{name}/{row.group}",
            video=row.video and f"{name}/{row.video}",
            method=row.method,
            official_split=getattr(row, "split", ""),
        )


def merge(parts: list[Provenance]) -> Provenance:
    margins = {part.face_margin for part in parts}
    return Provenance(
        marks=sorted({mark for part in parts for mark in part.marks}),
        counts=dict(sum((Counter(part.counts) for part in parts), Counter())),
        face_margin=margins.pop() if len(margins) == 1 else None,
    )
