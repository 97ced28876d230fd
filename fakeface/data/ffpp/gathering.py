"""Fills a folder with links to the selected FaceForensics++ videos, in the official layout."""

from pathlib import Path

from fakeface.cache import data_folder, user_cache
from fakeface.data.ffpp.existing import MIRROR_SLUG, find_existing
from fakeface.data.ffpp.official import official_splits
from fakeface.data.ffpp.selection import FfppDownload, Video, select_pairs, videos_of
from fakeface.data.ffpp.server import VARIABLE, download_videos, server_address
from fakeface.errors import UserError
from fakeface.files import write_json

HOW_TO_GET_ACCESS = (
    "FaceForensics++ is given out only under its terms of use. Fill in the form linked from "
    f"https://github.com/ondyari/FaceForensics, and set {VARIABLE} to the server address in the "
    "authors' reply.\n"
    "If you have the videos, set FAKEFACE_DATA to the folder that holds them, in the official "
    f"layout or as the Kaggle mirror {MIRROR_SLUG} (c23 only)."
)


def gather(settings: FfppDownload, partial_data: bool, out: Path) -> tuple[int, int]:
    """Returns how many videos are linked, and how many of those selected are missing."""
    address, cache = server_address(), user_cache() / "ffpp"
    if not (address or data_folder() or cache.exists()):
        raise UserError(HOW_TO_GET_ACCESS)
    splits = select_pairs(official_splits(), settings.pairs)
    videos = videos_of(splits, settings)
    files = find_existing(videos, cache)
    if address and (wanted := [video for video in videos if video not in files]):
        files |= download_videos(address, wanted, cache, skip_absent=partial_data)
    if not files:
        raise UserError(
            f"The server has none of the selected videos. Check {VARIABLE}."
            if address
            else f"Found no {settings.compression} videos. {HOW_TO_GET_ACCESS}"
        )
    missing = [video for video in videos if video not in files]
    if missing and not partial_data:
        raise UserError(_describe_gaps(missing, len(videos)))

    # DVC has wiped `out`, unless the stage is run by hand. Real files there are the user's.
    for stale in filter(Path.is_symlink, list(out.rglob("*.mp4"))):
        stale.unlink()
    for video, file in files.items():
        link = out / video.path
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(file)
    for split, pairs in splits.items():
        write_json(out / "splits" / f"{split}.json", pairs)
    write_json(out / "marks.json", ["partial"] if missing else [])
    return len(files), len(missing)


def _describe_gaps(missing: list[Video], total: int) -> str:
    examples = "".join(f"  {video.path}\n" for video in missing[:5])
    return (
        f"{len(missing):,} of the {total:,} selected videos are missing or damaged, such as:\n"
        f"{examples}Set {VARIABLE} to download them, select fewer under ffpp_download, "
        "or set `partial_data: true` to go on without them and mark the results as partial."
    )
