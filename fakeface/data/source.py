"""A source: what every origin of images ends in. A manifest beside the original bytes."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from fakeface.errors import UserError
from fakeface.files import read_json, read_table, replacing, write_json, write_table
from fakeface.params import Settings

if TYPE_CHECKING:
    import pandas as pd

Label = Literal["real", "fake"]
LABELS: tuple[Label, ...] = ("real", "fake")
SPLITS = ("train", "val", "test")
BYTES_OF_INDEX = 500  # per image of a source: its zip headers and its manifest row


class SkipUnreadable(Settings):
    skip_unreadable: bool


@dataclass(frozen=True)
class Item:
    """One encoded image. Text fields are empty where they do not apply."""

    path: str
    label: Label
    content: bytes
    group: str = ""  # what must stay on one side of a split; by default the image alone
    official_split: str = ""  # one of SPLITS
    video: str = ""
    method: str = ""  # how a fake was made


@dataclass
class Provenance:
    """What every result on a source must say about it."""

    marks: list[str] = field(default_factory=list)  # `demo`, `partial`, `leaky_split`
    counts: dict[str, int] = field(default_factory=dict)  # what was left out, by reason
    face_margin: float | None = None  # set when the images are face crops of video frames


def write_source(folder: Path, items: Iterable[Item], provenance: Provenance) -> "pd.DataFrame":
    """Streams `items` to disk. `provenance` is read afterwards, so they may still add to it."""
    import pandas as pd  # slow to import, and many modules want only the names above

    rows = []
    with (
        replacing(folder / "images.zip") as unfinished,
        unfinished.open("wb") as file,
        zipfile.ZipFile(file, "w") as archive,
    ):
        for item in items:
            # ZipInfo's fixed date makes the archive's bytes depend on its content alone.
            archive.writestr(zipfile.ZipInfo(item.path), item.content)
            rows.append(
                {name: value for name, value in vars(item).items() if name != "content"}
                | {
                    "group": item.group or item.path,
                    "sha256": hashlib.sha256(item.content).hexdigest(),
                    "offset": file.tell() - len(item.content),
                    "length": len(item.content),
                }
            )
        if not rows:
            raise UserError(f"No images for '{folder.name}'. Check its entry in params.yaml.")
    manifest = pd.DataFrame(rows).sort_values("path", ignore_index=True)
    write_table(folder / "manifest.csv", manifest)
    write_json(folder / "provenance.json", asdict(provenance))
    return manifest


class Source:
    def __init__(self, folder: Path) -> None:
        self.manifest = read_table(folder / "manifest.csv")
        self.provenance = Provenance(**read_json(folder / "provenance.json"))
        self._archive = folder / "images.zip"

    def contents(self, paths: Iterable[str]) -> Iterator[bytes]:
        """The original bytes of each of `paths`, in that order."""
        places = self.manifest.set_index("path").loc[list(paths)]
        with self._archive.open("rb") as file:
            for offset, length in zip(places["offset"], places["length"], strict=True):
                file.seek(offset)
                yield file.read(length)
