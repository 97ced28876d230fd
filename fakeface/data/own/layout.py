"""Reads what a folder's layout says about each file: its class, its split, its group."""

import os
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from fakeface.data.images import IMAGE_SUFFIXES, looks_like_image
from fakeface.data.messages import some
from fakeface.data.own.classes import Folder, class_folders, classes_of_labels
from fakeface.data.own.listed import Finder, find_sheets, possible_sheets
from fakeface.data.own.names import class_in, folded, split_in, words
from fakeface.data.own.settings import OwnFolder
from fakeface.data.own.sheet import Row
from fakeface.data.source import LABELS
from fakeface.data.video.clips import Clip
from fakeface.data.video.folders import LAYOUTS
from fakeface.data.video.reading import VIDEO_SUFFIXES
from fakeface.data.walking import is_hidden, walk
from fakeface.errors import UserError


@dataclass
class Layout:
    description: str
    files: list[Clip]  # photos too; `group` is empty unless the layout declares one
    class_folders: set[Folder] = field(default_factory=set)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # names, by reason
    missing: dict[str, str] = field(default_factory=dict)  # where each absent file is listed
    published: Path | None = None  # the root of a known video layout


def is_video(name: str) -> bool:
    return _suffix(name) in VIDEO_SUFFIXES


def read_layout(settings: OwnFolder) -> Layout:
    folder, names = settings.path, list(walk(settings.path))
    visible = [name for name in names if not is_hidden(name)]
    media = [
        name
        for name in visible
        if is_video(name) or _suffix(name) in IMAGE_SUFFIXES or looks_like_image(folder / name)
    ]
    if not media:
        raise UserError(
            f"{folder} holds no images or videos" + f", only {some(names)}" * bool(names) + "."
        )

    layout = _published(folder, media) if settings.labels == "auto" else None
    sheets = {} if layout else find_sheets(settings, visible)
    if sheets:
        layout = _listed(settings, media, sheets)
    try:
        layout = layout or _sorted_into_folders(media, settings.positive)
    except UserError as error:
        if unused := some(file.name for file in possible_sheets(settings, visible)):
            note = f"Not read, as it has no rows under the headings `path` and `label`: {unused}."
            raise UserError(f"{error}\n{note}") from error
        raise
    for label in LABELS:
        if not any(file.label == label for file in layout.files) and not layout.missing:
            raise UserError(f"{folder} has no {label} files, going by {layout.description}.")

    others = sorted(set(visible) - set(media))
    layout.left_out = {
        "files_without_label": sorted(set(media) - {file.name for file in layout.files}),
        "other_files": [name for name in others if folder / name not in sheets],
        "hidden_files": sorted(set(names) - set(visible)),
    }
    if not layout.published:
        _settle_splits(layout)
    return layout


def _suffix(name: str) -> str:
    return "." + name.rpartition(".")[2].lower()


def _published(folder: Path, media: list[str]) -> Layout | None:
    """A video layout that the pipeline knows, perhaps inside folders that wrap it."""
    videos = list(filter(is_video, media))
    common = Path(os.path.commonpath(videos)).parts if videos else ()
    for depth in range(len(common) + 1):
        prefix = "".join(f"{part}/" for part in common[:depth])
        for kind, (read, _) in LAYOUTS.items():
            try:
                clips = read(folder / prefix, [name.removeprefix(prefix) for name in videos])
            except UserError as error:
                advice = (
                    f"If this is not the {kind} layout, pass --labels folders or --labels FILE."
                )
                raise UserError(f"{error}\n{advice}") from error
            if clips:
                files = [
                    replace(c, name=prefix + c.name, original=c.original and prefix + c.original)
                    for c in clips
                ]
                return Layout(f"the {kind} layout", files, published=folder / prefix)
    return None


def _listed(settings: OwnFolder, media: list[str], sheets: dict[Path, list[Row]]) -> Layout:
    title = some(sheet.name for sheet in sheets)
    values = {row.label for rows in sheets.values() for row in rows}
    try:
        labels = classes_of_labels(values, settings.positive)
    except UserError as error:
        raise UserError(f"{title}: {error}") from error
    fakes = some(sorted(value for value in values if labels[value] == "fake"))
    layout = Layout(f"{title}, where fake is {fakes}", [])
    finder = Finder(settings.path, media)
    files: dict[str, tuple[Clip, str]] = {}
    for sheet, rows in sheets.items():
        for row in rows:
            if not (name := finder.find(row, sheet)):
                layout.missing[row.path] = f"in {row.place}, but no such image or video is there"
                continue
            split = row.split or _split_of(name)
            file = Clip(name, labels[row.label], folded(row.group), official_split=split)
            earlier, place = files.setdefault(name, (file, row.place))
            if earlier != file:
                raise UserError(
                    f"{place} and {row.place} give {some([name])} different labels, groups or "
                    "splits. Keep one of them."
                )
    layout.files = [files[name][0] for name in sorted(files)]
    return layout


def _sorted_into_folders(media: list[str], positive: str | None) -> Layout:
    contents = defaultdict(list)
    for name in media:
        contents[tuple(name.split("/")[:-1])].append(name)
    classes = class_folders(contents, positive)
    files = []
    for folder, names in contents.items():
        above = (folder[: end + 1] for end in range(len(folder)))
        if home := next((parent for parent in above if parent in classes), None):
            split = _split_of(names[0], None if class_in(home[-1]) else home[-1])
            files += [Clip(name, classes[home], "", official_split=split) for name in names]
    real, fake = (
        some(sorted({f"{home[-1]}/" for home in classes if classes[home] == label}))
        for label in LABELS
    )
    files.sort(key=lambda file: file.name)
    return Layout(f"its folders: real is {real} and fake is {fake}", files, set(classes))


def _split_of(name: str, class_name: str | None = None) -> str:
    """By the innermost folder that names one. `class_name` may hold one, as `train_cats` does."""
    parts = name.split("/")[:-1]
    parts = [word for part in parts for word in (words(part) if part == class_name else [part])]
    return next(filter(None, map(split_in, reversed(parts))), "")


def _settle_splits(layout: Layout) -> None:
    """Ready-made splits count if something is held out from the rest."""
    found = {file.official_split for file in layout.files}
    if "test" in found and found & {"train", ""}:
        return
    renamed = {}
    if {"train", "val"} <= found:
        renamed = {"train": "train", "val": "test"}
        layout.description += ". With no test split, its validation split serves as one"
    layout.files = [
        replace(file, official_split=renamed.get(file.official_split, "")) for file in layout.files
    ]
