"""Registers a folder in params.yaml, once it has been read and split without fault."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from fakeface import params, paths
from fakeface.data.own import handover
from fakeface.data.own.defaults import dataset_entry, preparation_of, with_align
from fakeface.data.own.editing import with_entry, with_list
from fakeface.data.own.importing import import_folder
from fakeface.data.own.listed import folder_of
from fakeface.data.own.listing import fingerprint, spell_path
from fakeface.data.own.preview import preview
from fakeface.data.own.settings import OwnFolder
from fakeface.data.own.sheet import SHEET_SUFFIXES
from fakeface.data.source import SkipUnreadable, Source
from fakeface.data.splits import SplitSeed, SplitSettings
from fakeface.errors import UserError
from fakeface.files import replacing
from fakeface.selection import SOURCE_TABLES, Selection

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
DEMOS = ("demo", "demo_video")


def add(name: str, path: Path, options: dict[str, Any], replace: bool) -> None:
    """`options` are settings of the `folder` entry. They override those of an earlier `add`."""
    known = _read_params()
    _check_name(name, known)
    entry = _folder_entry(path, options)
    earlier = None if replace else known["folder"].get(name)
    if earlier:
        place = params.parse(OwnFolder, earlier, "folder", name).path
        if os.path.realpath(place) != os.path.realpath(params.parse(OwnFolder, entry).path):
            raise UserError(f"'{name}' is already {place}. Choose another name, or pass --replace.")
        entry = earlier | entry | {"path": earlier["path"]}
    settings = params.parse(OwnFolder, entry, "folder", name)
    _check_place(settings.path)

    skip_unreadable, made = params.load(SkipUnreadable).skip_unreadable, paths.added_source(name)
    files = fingerprint(settings)
    shutil.rmtree(made, ignore_errors=True)
    try:
        imported = import_folder(
            settings.model_copy(update={"framed_for": None}), made, skip_unreadable
        )
        source = Source(made)
        kept = known["dataset"].get(name) if earlier else None
        dataset = dataset_entry(name, kept, source, imported, settings)
        if "crop_faces" in options:
            dataset = with_align(dataset, False)
        preparation = preparation_of(name, dataset)
        entry.pop("framed_for", None)
        if settings.crop_faces and not preparation.align:
            entry["framed_for"] = imported.kinds
        if "oblong_photos" in imported.kinds and not preparation.align:
            print("  Photos that are not square will be squeezed.")
        preview(
            name,
            source,
            params.parse(SplitSettings, dataset.get("split"), "dataset", name, "split"),
            preparation,
            params.load(SplitSeed).split_seed,
            imported.grouped_by,
        )
        handover.offer(
            made, handover.key_of(params.parse(OwnFolder, entry), files, skip_unreadable)
        )
        selected = _register(name, entry, dataset)
    except BaseException:
        shutil.rmtree(made, ignore_errors=True)
        raise
    print(f"\nSelected in params.yaml: {', '.join(selected)}. Next: dvc repro")


def _read_params() -> dict[str, Any]:
    if not paths.PARAMS.is_file():
        raise UserError(
            "There is no params.yaml here. Run this at the top of a pipeline, or make one with "
            "`fakeface init DIR`."
        )
    params.load(Selection)
    known = params.read_yaml(paths.PARAMS)
    for table in ("folder", "dataset"):
        if not isinstance(known.get(table), dict):
            raise UserError(
                f"params.yaml needs a `{table}` table. An empty one is `{table}: {{}}`."
            )
    return known


def _check_name(name: str, known: dict[str, Any]) -> None:
    # DVC puts it into commands, paths and keys, and `-S datasets=[1]` would give a number.
    if not NAME.fullmatch(name) or YAML(typ="safe").load(name) != name:
        raise UserError(
            f"{name!r} cannot name a data set. Use a word of plain letters, digits, _ and -, "
            "such as my_faces."
        )
    taken = {*known["dataset"], *(key for table in SOURCE_TABLES for key in known.get(table, ()))}
    if name in known["folder"]:
        taken.remove(name)
    if name.lower() in {str(other).lower() for other in taken}:
        raise UserError(f"params.yaml already has a data set '{name}'. Choose another name.")


def _folder_entry(path: Path, options: dict[str, Any]) -> dict[str, Any]:
    """Paths are absolute, because a queued experiment runs elsewhere."""
    path, entry = _existing(path), dict(options)
    if entry.get("labels") not in (None, "auto", "folders"):
        inside = path / entry["labels"]
        entry["labels"] = spell_path(
            _existing(inside if inside.exists() else Path(entry["labels"]))
        )
    if not path.is_dir():
        if path.suffix.lower() not in SHEET_SUFFIXES or "labels" in entry:
            raise UserError(f"{path} is not a folder. Unpack an archive; save a table as CSV.")
        entry["labels"], path = spell_path(path), folder_of(path)
    for option, value in options.items():
        if option != "labels" and "${" in str(value):
            raise UserError(f"{value!r} holds ${{, which DVC would expand. Spell it another way.")
    return {"path": spell_path(path)} | entry


def _existing(path: Path) -> Path:
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    if not path.exists():
        raise UserError(f"{path} does not exist.")
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _check_place(folder: Path) -> None:
    sources = paths.SOURCES.resolve()
    if sources.is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(sources):
        raise UserError(
            f"{folder} overlaps {sources}, which the pipeline overwrites. "
            "Keep the files in a folder of their own."
        )


def _register(name: str, entry: dict[str, Any], dataset: dict[str, Any]) -> list[str]:
    """Returns the selection. The demo data makes way, and other data sets stay."""
    wanted, text = _read_params(), paths.PARAMS.read_bytes().decode()
    try:
        for table, value in ("folder", entry), ("dataset", dataset):
            if wanted[table].get(name) != value:
                wanted[table][name] = value
                text = with_entry(text, table, name, value)
        if name not in wanted["datasets"]:
            wanted["datasets"] = [*(kept for kept in wanted["datasets"] if kept not in DEMOS), name]
            text = with_list(text, "datasets", wanted["datasets"])
        is_exact = YAML(typ="safe").load(text) == wanted
    except YAMLError:
        is_exact = False
    if not is_exact:
        raise UserError(
            "params.yaml cannot be edited safely. Write `datasets`, `dataset` and `folder` "
            "without anchors or aliases."
        )
    if text.encode() != paths.PARAMS.read_bytes():
        with replacing(paths.PARAMS.resolve()) as unfinished:
            unfinished.write_bytes(text.encode())
            shutil.copymode(paths.PARAMS, unfinished)
    return wanted["datasets"]
