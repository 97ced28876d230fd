"""Checks a copy of a Kaggle set against the catalogue, and writes it as a source."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import pandas as pd
from pydantic import Field, field_validator
from tqdm import tqdm

from fakeface.data.copies import Copy, open_copy
from fakeface.data.images import IMAGE_SUFFIXES
from fakeface.data.kaggle.catalogue import CATALOGUE, Folder, KaggleSet
from fakeface.data.selection import lot
from fakeface.data.source import BYTES_OF_INDEX, Item, Provenance, write_source
from fakeface.disk import require_space
from fakeface.errors import UserError
from fakeface.params import Settings


class KaggleSource(Settings):
    slug: str
    pool: int | None = Field(default=None, ge=1, strict=True)

    @field_validator("slug")
    @classmethod
    def _is_catalogued(cls, slug: str) -> str:
        if slug not in CATALOGUE:
            raise ValueError(f"Choose from: {', '.join(CATALOGUE)}")
        return slug


def import_set(path: Path, settings: KaggleSource, partial_data: bool, out: Path) -> pd.DataFrame:
    """Writes the copy at `path`, a folder or a zip, to `out`. Returns the manifest."""
    kaggle_set = CATALOGUE[settings.slug]
    with open_copy(path) as copy:
        images = _find_images(copy, kaggle_set)
        missing = _count_missing(images, path, settings.slug, partial_data)
        chosen = sorted(
            (f"{kaggle_set.root}{folder.path}/{_file_name(name)}", name, folder)
            for folder, names in images.items()
            for name in sorted(names, key=lambda name: lot(_file_name(name)))[: settings.pool]
        )
        require_space(out, sum(copy.size(n) + BYTES_OF_INDEX for _, n, _ in chosen))

        def items() -> Iterator[Item]:
            for place, name, folder in tqdm(chosen, desc=out.name, unit="image", disable=None):
                prefix = _file_name(name).partition("_")[0]
                is_method = folder.label == "fake" and prefix in kaggle_set.methods
                yield Item(
                    place,
                    folder.label,
                    copy.read(name),
                    official_split=folder.official_split,
                    method=prefix if is_method else "",
                )

        partial = Provenance(["partial"], {"missing_from_copy": missing})
        return write_source(out, items(), partial if missing else Provenance())


def _file_name(name: str) -> str:
    return name.rpartition("/")[2]


def _find_images(copy: Copy, kaggle_set: KaggleSet) -> dict[Folder, list[str]]:
    """The images of each folder, under one root: a copy may be wrapped, or hold the set twice."""
    by_parent = defaultdict(list)
    for name in copy.names:
        if PurePosixPath(name).suffix.lower() in IMAGE_SUFFIXES:
            by_parent[f"/{name}".rpartition("/")[0]].append(name)
    by_root: dict[str, dict[Folder, list[str]]] = {}
    for parent, names in by_parent.items():
        for folder in kaggle_set.folders:
            if parent.lower().endswith(f"/{folder.path}"):
                root = parent[: -len(folder.path)]
                by_root.setdefault(root, {f: [] for f in kaggle_set.folders})[folder] = names
    if not by_root:
        expected = ", ".join(f"{kaggle_set.root}{folder.path}/" for folder in kaggle_set.folders)
        raise UserError(f"{copy.path} has no images in {expected}. Replace or delete it.")

    def distance_from_whole(root: str) -> int:
        return sum(abs(len(names) - folder.count) for folder, names in by_root[root].items())

    return by_root[min(by_root, key=lambda root: (distance_from_whole(root), len(root), root))]


def _count_missing(
    images: dict[Folder, list[str]], path: Path, slug: str, partial_data: bool
) -> int:
    lacking = {folder: folder.count - len(names) for folder, names in images.items()}
    differences = "".join(
        f"  {folder.path}: {len(images[folder]):,} images, not {folder.count:,}\n"
        for folder in images
        if lacking[folder]
    )
    problem = f"{path} differs from {slug}:\n{differences}"
    if min(lacking.values()) < 0:
        raise UserError(f"{problem}It holds images that are not the set's: remove them.")
    if differences and not partial_data:
        raise UserError(
            f"{problem}Get a whole copy, or set `partial_data: true` in params.yaml "
            "to use this one and mark the results as partial."
        )
    return sum(lacking.values())
