"""The two folders outside a pipeline that hold what it would otherwise download."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from fakeface.errors import UserError


def user_cache() -> Path:
    """Where downloads stay. Outside the repository, because DVC wipes outputs before a run."""
    chosen = os.environ.get("FAKEFACE_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("fakeface")


def data_folder() -> Path | None:
    """The user's own copies, searched before any download and never written to."""
    chosen = os.environ.get("FAKEFACE_DATA")
    if not chosen:
        return None
    folder = Path(chosen).expanduser().absolute()
    if not folder.is_dir():
        raise UserError(f"FAKEFACE_DATA is {folder}, which is not a folder. Correct or unset it.")
    return folder
