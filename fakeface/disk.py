"""Refuses a long write that the disk cannot hold."""

import shutil
from pathlib import Path

from fakeface.errors import UserError


def require_space(path: Path, size: int, advice: str = "Free some space.") -> None:
    """`size` bytes must fit at `path`, which need not exist yet."""
    path = path.absolute()
    free = shutil.disk_usage(next(p for p in (path, *path.parents) if p.exists())).free
    if size > free:
        raise UserError(
            f"{path} needs {size / 1e6:,.0f} MB, and its disk has {free / 1e6:,.0f} MB free. "
            + advice
        )
