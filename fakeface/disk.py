"""Refuses a long write that the disk cannot hold, and explains one that it could not."""

import errno
import shutil
from pathlib import Path

from fakeface.errors import UserError

NO_ROOM = {
    errno.ENOSPC: "the disk is full. Free some space",
    errno.EDQUOT: "your disk quota is used up. Free some space",
    errno.EFBIG: "it is larger than the file system or `ulimit -f` allows. Lift that limit",
}


def require_space(path: Path, size: int, advice: str = "Free some space.") -> None:
    """`size` bytes must fit at `path`, which need not exist yet."""
    path = path.absolute()
    free = shutil.disk_usage(next(p for p in (path, *path.parents) if p.exists())).free
    if size > free:
        raise UserError(
            f"{path} needs {size / 1e6:,.0f} MB, and its disk has {free / 1e6:,.0f} MB free. "
            + advice
        )


def describe_failure(error: OSError) -> str:
    if error.errno not in NO_ROOM:
        return str(error)
    return (
        f"Could not write {error.filename2 or error.filename or 'a file'}: {NO_ROOM[error.errno]}, "
        "then run the same command to go on."
    )
