"""The Kaggle sets that the pipeline knows, and what a whole copy of each holds."""

from dataclasses import dataclass

from fakeface.data.source import LABELS, Label


@dataclass(frozen=True)
class Folder:
    path: str  # below the set's root, in lower case
    label: Label
    count: int
    official_split: str = ""


@dataclass(frozen=True)
class KaggleSet:
    root: str  # where Kaggle's archive has the folders
    folders: tuple[Folder, ...]
    methods: tuple[str, ...] = ()  # a fake named `<method>_...` was made that way


CATALOGUE = {
    "hamzaboulahia/hardfakevsrealfaces": KaggleSet(
        "", (Folder("real", "real", 589), Folder("fake", "fake", 700))
    ),
    "xhlulu/140k-real-and-fake-faces": KaggleSet(
        "real_vs_fake/real-vs-fake/",
        tuple(
            Folder(f"{name}/{label}", label, count, split)
            for name, split, count in (
                ("train", "train", 50_000),
                ("valid", "val", 10_000),
                ("test", "test", 10_000),
            )
            for label in LABELS
        ),
    ),
    # The archive repeats this root under real_and_fake_face_detection/.
    "ciplab/real-and-fake-face-detection": KaggleSet(
        "real_and_fake_face/",
        (Folder("training_real", "real", 1081), Folder("training_fake", "fake", 960)),
        methods=("easy", "mid", "hard"),
    ),
}
