"""Downloads videos from the authors' server, whose address nothing here prints or stores."""

import os
import re
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path

from tqdm import tqdm

from fakeface.data.ffpp.mp4 import check_mp4
from fakeface.data.ffpp.selection import Video
from fakeface.disk import require_space
from fakeface.download import CACHE_ADVICE, DownloadFailed, download
from fakeface.errors import UserError

VARIABLE = "FAKEFACE_FFPP_SERVER"
FILES_AT_A_TIME = 4
# The authors give 500, 10 and 2 GB for 5,000 videos.
TYPICAL_BYTES = {"raw": 100_000_000, "c23": 2_000_000, "c40": 400_000}


def server_address() -> str | None:
    """The address with its `/v3`, whether or not the user wrote that."""
    address = os.environ.get(VARIABLE, "").strip()
    if not address:
        return None
    if not re.fullmatch(r"https?://[^\s/]\S*", address, re.IGNORECASE):
        raise UserError(f"{VARIABLE} must be an address that starts with https:// or http://.")
    return address.rstrip("/").removesuffix("/v3") + "/v3"


def download_videos(
    address: str, videos: Sequence[Video], cache: Path, skip_absent: bool
) -> dict[Video, Path]:
    """The file of each video. With `skip_absent`, those that get a 404 are left out."""

    def fetch(video: Video) -> Video | None:
        try:
            download(f"{address}/{video.path}", cache / video.path, check=check_mp4, progress=False)
        except DownloadFailed as failure:
            if failure.status == 404 and skip_absent:
                return None
            raise UserError(
                f"Could not download {video.path}: {failure.reason}.\n{_advice(failure)}"
            ) from None
        return video

    require_space(cache, sum(TYPICAL_BYTES[video.compression] for video in videos), CACHE_ADVICE)
    # This pool does not wait for running transfers, so an error or Ctrl-C stops at once.
    with ThreadPool(FILES_AT_A_TIME) as pool:
        arrivals = pool.imap_unordered(fetch, videos)
        progress = tqdm(arrivals, desc="FaceForensics++", total=len(videos), unit="video")
        return {video: cache / video.path for video in progress if video}


def _advice(failure: DownloadFailed) -> str:
    if failure.status == 404:
        return (
            f"Check {VARIABLE}. If it is right, the server lacks this video: take its method out "
            "of ffpp_download.methods, or set `partial_data: true` to go on without it."
        )
    return (
        f"Check {VARIABLE} and the network, or try another of the authors' servers. "
        "What has arrived is kept, and the same command resumes."
    )
