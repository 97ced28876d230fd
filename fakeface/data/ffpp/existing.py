"""Finds videos in copies that the user already has: the official layout, or Kaggle's mirror."""

import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from tqdm import tqdm

from fakeface.cache import data_folder
from fakeface.data.copies import find_copy, open_copy
from fakeface.data.ffpp.mp4 import check_mp4
from fakeface.data.ffpp.selection import Video
from fakeface.disk import require_space
from fakeface.download import CACHE_ADVICE, Damaged
from fakeface.files import replacing

MIRROR_SLUG = "xdxd003/ff-c23"
MIRROR_ROOT = "FaceForensics++_C23"


def find_existing(videos: Sequence[Video], cache: Path) -> dict[Video, Path]:
    """The whole file of each video that FAKEFACE_DATA or `cache` holds."""
    folder = data_folder()
    roots = [folder, *sorted(folder.iterdir())] if folder else []
    mirror = find_copy(MIRROR_SLUG)
    if mirror:
        roots.append(mirror)
    official = [root for root in roots if _is_folder(root / "original_sequences")]
    mirrors = [root / MIRROR_ROOT for root in roots if _is_folder(root / MIRROR_ROOT)]
    if folder and folder.name == MIRROR_ROOT:
        mirrors.append(folder)

    found = {}
    for video in videos:
        places = [root / video.path for root in official]
        if in_mirror := _mirror_path(video):
            places += (root / in_mirror for root in dict.fromkeys(mirrors))
        if file := next(filter(_is_whole, places), None):
            found[video] = file
        elif (cache / video.path).exists():  # checked when it arrived
            found[video] = cache / video.path
    if mirror and mirror.is_file():
        found |= _unpack(mirror, [video for video in videos if video not in found], cache)
    return found


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except PermissionError:  # such as lost+found, at the top of a data disk
        return False


def _mirror_path(video: Video) -> str | None:
    return f"{video.method or 'original'}/{video.name}" if video.compression == "c23" else None


def _is_whole(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        check_mp4(path)
    except Damaged as damage:
        tqdm.write(f"Not using {path}: it {damage}.", sys.stderr)
        return False
    return True


def _unpack(archive: Path, videos: Sequence[Video], cache: Path) -> dict[Video, Path]:
    """A link cannot point into a zip, so the wanted videos go into the cache."""
    unpacked = {}
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / ".unpack.lock"), open_copy(archive) as copy:
        by_tail = {"/".join(name.split("/")[-2:]): name for name in copy.names}
        members = {v: by_tail[tail] for v in videos if (tail := _mirror_path(v)) in by_tail}
        require_space(cache, sum(map(copy.size, members.values())), CACHE_ADVICE)
        for video, name in tqdm(members.items(), desc=archive.name, unit="video", disable=None):
            try:
                with replacing(cache / video.path) as unfinished:
                    unfinished.write_bytes(copy.read(name))
                    check_mp4(unfinished)
            except Damaged as damage:
                tqdm.write(f"Not using {name} in {archive}: it {damage}.", sys.stderr)
            else:
                unpacked[video] = cache / video.path
    return unpacked
