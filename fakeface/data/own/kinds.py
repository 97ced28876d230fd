"""Notices when a folder gains a kind of file that its framing was not chosen for."""

import shlex
from pathlib import Path

from fakeface.data.messages import as_text
from fakeface.data.own.looking import Look
from fakeface.data.own.settings import Kind, OwnFolder
from fakeface.errors import UserError

MAX_STRETCH = 1.25  # admits portraits such as CelebA's 178×218
MAX_SHAPE_RANGE = 1.1  # beyond it, squeezing distorts photos unequally, and may tell their class


def kinds_of(photos: dict[str, Look], has_videos: bool) -> list[Kind]:
    """`oblong_photos` comes on top of `photos`, where squeezing them to a square distorts them."""
    kinds: list[Kind] = []
    if aspects := [look.aspect for look in photos.values()]:
        kinds.append("photos")
        low, high = min(aspects), max(aspects)
        if max(high, 1 / low) > MAX_STRETCH or high / low > MAX_SHAPE_RANGE:
            kinds.append("oblong_photos")
    if has_videos:
        kinds.append("videos")
    return kinds


def new_kinds(kinds: list[Kind], settings: OwnFolder) -> set[Kind]:
    return set(kinds) - set(settings.framed_for or kinds)


def require_no_new_kind(
    source: Path, settings: OwnFolder, kinds: list[Kind], photos: dict[str, Look]
) -> None:
    if not (new := new_kinds(kinds, settings)):
        return
    cause = "both photos and videos, which may not be framed alike"
    if "oblong_photos" in new:
        ends = (end(photos, key=lambda name: photos[name].aspect) for end in (min, max))
        shapes = dict.fromkeys(f"{as_text(name)} is {photos[name].aspect:.2f}:1" for name in ends)
        cause = f"photos that would be squeezed out of shape ({', '.join(shapes)})"
    folder = as_text(str(settings.path))
    raise UserError(
        f"{folder} now holds {cause}. Run `fakeface add {source.name} {shlex.quote(folder)}`, "
        f"which chooses the framing anew and keeps your other settings. To keep the framing too, "
        f"remove folder.{source.name}.framed_for from params.yaml."
    )
