"""Gets a set's archive into the user cache.

The official client signs in and asks Kaggle for the archive. `download` carries the bytes,
because the client's own transfer can wait for ever, prints signed links, and keeps a bad file.
"""

import io
import os
import zipfile
from contextlib import redirect_stdout
from multiprocessing import TimeoutError as NoAnswer
from multiprocessing.pool import ThreadPool
from pathlib import Path

import requests

from fakeface import download
from fakeface.cache import user_cache
from fakeface.data.copies import ZIP_ERRORS
from fakeface.errors import UserError

SIGN_IN = (
    "Run `kaggle auth login`, or make a token at https://www.kaggle.com/settings/api "
    "and set KAGGLE_API_TOKEN."
)
ADVICE = {
    401: f"Kaggle refused the credentials. {SIGN_IN}",
    403: "Open the set's page while signed in, and accept its terms if it asks.",
    404: "The set may have been moved or removed: check its page.",
    429: "Kaggle is limiting your requests. Wait a few minutes, then run the same command.",
}
DEFAULT_ADVICE = "Check the network and any proxy, then run the same command; it resumes."


def fetch_archive(slug: str) -> Path:
    archive = user_cache() / "kaggle" / f"{slug}.zip"
    request = _ArchiveRequest(slug)
    try:
        download.download(request, archive, check=_check_zip)
    except download.DownloadFailed as failure:
        status = failure.status or 0
        advice = ADVICE.get(status, DEFAULT_ADVICE)
        if request.is_anonymous and status in (401, 403):
            advice = f"No valid Kaggle credentials were found. {SIGN_IN}"
        raise UserError(
            f"Could not download {slug} from Kaggle: {failure.reason}.\n{advice}\n"
            f"Or get it from https://www.kaggle.com/datasets/{slug} in a browser, "
            f"and save it as {archive.name} in the folder that FAKEFACE_DATA names."
        ) from None
    return archive


class _ArchiveRequest:
    """Called for the request that yields the archive: Kaggle's redirect, already followed."""

    def __init__(self, slug: str) -> None:
        self.slug = slug
        self.is_anonymous = False

    def __call__(self) -> requests.PreparedRequest:
        # The client has no timeout, so it runs in a thread that can be left behind.
        # It also prints help meant for its own command line.
        with redirect_stdout(io.StringIO()), ThreadPool(1) as pool:
            try:
                return pool.apply_async(self._ask_kaggle).get(download.STALL_SECONDS)
            except NoAnswer:
                raise requests.Timeout from None

    def _ask_kaggle(self) -> requests.PreparedRequest:
        os.environ["VERBOSE"] = "false"  # or the client logs credentials and signed links
        # Importing signs in, which takes a request.
        from kaggle.api.kaggle_api_extended import KaggleApi
        from kagglesdk.datasets.types.dataset_api_service import ApiDownloadDatasetRequest

        api = KaggleApi()
        try:
            api.authenticate()
        except SystemExit:
            self.is_anonymous = True  # Kaggle decides whether the set needs an account
        request = ApiDownloadDatasetRequest()
        request.owner_slug, request.dataset_slug = self.slug.split("/")
        with (
            api.build_kaggle_client() as client,
            client.datasets.dataset_api_client.download_dataset(request) as response,
        ):
            return response.request


def _check_zip(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            is_sound = archive.testzip() is None
    except ZIP_ERRORS:
        is_sound = False
    if not is_sound:
        raise download.Damaged("is cut short, corrupt or not a zip archive")
