"""Lists the files that a user's paths stand for, and tells videos from images."""

import os
import re
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from fakeface.data.images import IMAGE_SUFFIXES, looks_like_image, open_image
from fakeface.data.walking import is_folder, walk
from fakeface.errors import UnreadableFile
from fakeface.prediction.results import Failure

# In a folder these get an error line, since leaving them out would pass for a clean result.
UNSUPPORTED_SUFFIXES = frozenset(
    {".heic", ".heif", ".avif", ".gif", ".jxl", ".jp2", ".dng", ".psd"}
    | {".mpg", ".mpeg", ".wmv", ".flv", ".3gp", ".mts", ".ogv"}
)
VIDEO_START = re.compile(rb"\x1a\x45\xdf\xa3|RIFF....AVI |....ftyp", re.DOTALL)
HEAT_MAP_NAME = re.compile(r".+\.heat(-\d+)?\.png")


@dataclass
class Listing:
    entries: list[Path | Failure] = field(default_factory=list)
    skipped: int = 0  # files in folders that are no images or videos, and earlier heat maps


def list_inputs(paths: Iterable[str | os.PathLike[str]]) -> Listing:
    listing = Listing()
    for name in paths:
        path, before = Path(name), len(listing.entries)
        if not os.fspath(name):  # an unset variable, which Path takes for the current folder
            listing.entries.append(Failure("", "the path is empty"))
        elif os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
            _add_folder(listing, path)
            if len(listing.entries) == before:
                listing.entries.append(Failure(str(path), "the folder holds no image or video"))
        else:
            listing.entries.append(path)
    return listing


def is_video(path: Path) -> bool:
    """By content first, since extensions are often wrong. Raises for what is neither."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise UnreadableFile("not a regular file")
    if looks_like_image(path):
        return False
    with path.open("rb") as file:
        start = file.read(32)
    if not VIDEO_START.match(start) and not _has_video_suffix(path):
        open_image(start)  # it names the format, or what else is wrong
    return True


def _add_folder(listing: Listing, folder: Path) -> None:
    found: dict[Path, Path | Failure] = {}

    def report(error: OSError) -> None:
        path = Path(error.filename)
        found[path] = Failure(str(path), str(error.strerror))

    for name, entry in walk(folder, report).items():
        if is_folder(entry):  # a hidden one
            continue
        if _is_media(path := folder / name):
            found[path] = path
        else:
            listing.skipped += 1
    listing.entries += (found[path] for path in sorted(found))


def _is_media(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in IMAGE_SUFFIXES or suffix in UNSUPPORTED_SUFFIXES:
        return not HEAT_MAP_NAME.fullmatch(path.name)
    try:
        return _has_video_suffix(path) or looks_like_image(path)
    except OSError:  # it gets its error line when it is read
        return True


def _has_video_suffix(path: Path) -> bool:
    from fakeface.data.video.reading import VIDEO_SUFFIXES  # imports FFmpeg

    return path.suffix.lower() in VIDEO_SUFFIXES
