"""What the name of a folder, a file or a label says, however it is spelt."""

import re
import unicodedata
from functools import lru_cache

from fakeface.data.source import Label

CLASS_WORDS: dict[str, Label] = {
    **dict.fromkeys(("real", "reals"), "real"),
    **dict.fromkeys(("fake", "fakes", "deepfake", "deepfakes"), "fake"),
}
SPLIT_WORDS = {
    **dict.fromkeys(("train", "training", "trainset"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "validate", "valset", "dev", "eval"), "val"),
    **dict.fromkeys(("test", "testing", "testset", "holdout"), "test"),
}
# Words that name no class, split or person.
FILLERS = frozenset(
    word + plural
    for word in "image img photo picture pic face frame video vid clip data dataset set".split()  # noqa: SIM905
    for plural in ("", "s")
)
NEGATIONS = frozenset({"no", "non", "not"})


def folded(text: str) -> str:
    """The same for any letter case, and for macOS's way to store accents."""
    return unicodedata.normalize("NFC", text).casefold().strip()


@lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    """`0_RealFaces` gives 0, real and faces."""
    return tuple(re.findall(r"\d+|[^\W\d_]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def telling_words(name: str) -> set[str]:
    return {word for word in words(name) if not word.isdigit()} - FILLERS


@lru_cache(4096)
def class_in(name: str) -> Label | None:
    """None for `real_vs_fake` and `not_real`."""
    found = {CLASS_WORDS[word] for word in words(name) if word in CLASS_WORDS}
    return found.pop() if len(found) == 1 and NEGATIONS.isdisjoint(words(name)) else None


@lru_cache(4096)
def split_in(name: str) -> str:
    """Empty for a name that says more than a split and a class, such as `Dev Patel`."""
    rest = telling_words(name) - CLASS_WORDS.keys()
    return SPLIT_WORDS.get(rest.pop(), "") if len(rest) == 1 else ""
