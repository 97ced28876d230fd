"""What a folder's layout says about each of its videos."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from fakeface.data.source import Label
from fakeface.data.video.reading import VIDEO_SUFFIXES
from fakeface.data.walking import is_hidden, walk
from fakeface.errors import UserError

T = TypeVar("T")


@dataclass(frozen=True)
class Clip:
    name: str  # its path inside the folder
    label: Label
    group: str
    method: str = ""
    original: str = ""  # the name of the clip that a fake was made from, if the folder has it
    official_split: str = ""


def videos_in(folder: Path) -> list[str]:
    """Every video's path inside `folder`, through links; a broken link is listed too."""
    names = (name for name in walk(folder) if not is_hidden(name))
    return [name for name in names if Path(name).suffix.lower() in VIDEO_SUFFIXES]


def read_listing(path: Path, kind: type[T], expected: str) -> T:
    """A JSON file that came with the videos. `expected` says in words what `kind` is."""
    try:
        return TypeAdapter(kind).validate_json(read_text(path))
    except ValidationError as error:
        problem = error.errors()[0]
        place = "".join(f"{part}: " for part in problem["loc"])
        raise UserError(f"{path} must hold {expected}. {place}{problem['msg']}.") from error


def read_text(path: Path) -> str:
    if not path.is_file():
        raise UserError(f"{path} is missing. Copy it from the data set.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as that.") from error
