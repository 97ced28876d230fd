"""Decides which of a user's folders or labels mean real, and which fake."""

import re
from collections import defaultdict
from collections.abc import Collection

from fakeface.data.messages import some
from fakeface.data.own.names import (
    CLASS_WORDS,
    SPLIT_WORDS,
    class_in,
    folded,
    split_in,
    telling_words,
    words,
)
from fakeface.data.source import LABELS, Label
from fakeface.errors import UserError

Folder = tuple[str, ...]  # the parts of its path
TRUTH_VALUES = {"true": "1", "false": "0"}


def classes_of_labels(values: Collection[str], positive: str | None) -> dict[str, Label]:
    """`values` are spelt as in the file."""
    keys = {value: _key(value) for value in values}
    names = sorted(set(keys.values()))
    known = {value: label for value in values if (label := class_in(value))}
    if len(known) == len(keys) and set(known.values()) == set(LABELS):
        _require_fake(positive)
        return known
    if len(names) != 2:
        raise UserError(f"There must be two classes, but the labels are: {some(names)}.")
    if positive is None or _key(positive) not in names:
        raise UserError(_which_is_fake(names))
    _require_fake(positive if class_in(positive) else None)
    return {value: "fake" if key == _key(positive) else "real" for value, key in keys.items()}


def class_folders(folders: Collection[Folder], positive: str | None) -> dict[Folder, Label]:
    """Of `folders` and those above them, the ones whose files are all of one class."""
    tree = sorted({folder[: end + 1] for folder in folders for end in range(len(folder))})
    named = _named_real_or_fake(tree)
    if set(named.values()) == set(LABELS) and (positive is None or class_in(positive)):
        _require_fake(positive)
        return named
    fakes = {folder for folder in tree if positive and _key(folder[-1]) == _key(positive)}
    if not fakes:
        raise UserError(_why_no_classes(tree))
    parents = {folder[:-1] for folder in fakes}
    pair = [folder for folder in tree if folder[:-1] in parents and _key(folder[-1])]
    labels = classes_of_labels({folder[-1] for folder in pair}, positive)
    return {folder: labels[folder[-1]] for folder in pair}


def _named_real_or_fake(tree: list[Folder]) -> dict[Folder, Label]:
    found = {folder: label for folder in tree if (label := class_in(folder[-1]))}
    below = defaultdict(set)
    for folder, label in found.items():
        for end in range(1, len(folder)):
            below[folder[:end]].add(label)
    chosen: dict[Folder, Label] = {}
    for folder, label in found.items():  # parents come first
        outer = next((folder[:end] for end in range(len(folder)) if folder[:end] in chosen), None)
        if outer is None:
            if _is_plain(folder[-1]) or len(below[folder]) < 2:  # else like `deepfake_contest`
                chosen[folder] = label
        elif chosen[outer] != label and _is_plain(folder[-1]):
            raise UserError(
                f"{some(['/'.join(folder)])} is named both real and fake. Rename one of the "
                "folders, or add the one that holds real/ and fake/."
            )
    return chosen


def _is_plain(name: str) -> bool:
    """Whether the name says a class and no more. `deepfake_data` may hold both classes."""
    rest = telling_words(name) - SPLIT_WORDS.keys()
    return rest <= CLASS_WORDS.keys() and not {"data", "dataset"} & set(words(name))


def _key(name: str) -> str:
    """One spelling for `1`, `1.0` and `TRUE`, or for `Cats` and `train_cats`. Empty for a split."""
    if split_in(name) and not class_in(name) and words(name)[-1] not in ("0", "1"):
        return ""
    text = folded(name)
    if re.fullmatch(r"-?\d([.,]0+)?(e\+?0+)?", text):
        return f"{float(text.replace(',', '.')):g}"
    rest = [word for word in words(name) if word not in SPLIT_WORDS]
    return "_".join(rest) if len(rest) < len(words(name)) else TRUTH_VALUES.get(text, text)


def _require_fake(positive: str | None) -> None:
    if positive is not None and class_in(positive) != "fake":
        raise UserError(
            f"--positive is {positive!r}, but the classes are named real and fake, and fake is "
            "always the positive one. Leave it out."
        )


def _which_is_fake(names: list[str]) -> str:
    why = "Data sets disagree on what 0 and 1 mean. " * (names == ["0", "1"])
    first, second = (some([name]) for name in names)
    return (
        f"The classes are {first} and {second}. {why}Say which is fake, the positive class: "
        f"--positive {first} or --positive {second}."
    )


def _why_no_classes(tree: list[Folder]) -> str:
    levels = defaultdict(set)
    for folder in tree:
        if key := _key(folder[-1]):
            levels[len(folder)].add(key)
    choices = [sorted(keys) for _, keys in sorted(levels.items()) if len(keys) > 1]
    if pair := next((names for names in choices if len(names) == 2), None):
        return _which_is_fake(pair)
    among = f", among {some(map('/'.join, tree))}" if tree else ""
    return (
        f"Found no pair of class folders, such as real/ and fake/{among}. Sort the files into "
        "two, or list them in a CSV with the columns path and label."
    )
