"""Mends the files that DVC rewrites in place, and cannot read after a kill or a full disk.

No stage can do this, because DVC stops before it starts one.
"""

import re
from pathlib import Path

from dvc.dvcfile import Lockfile
from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.utils.serialize import parse_yaml

from fakeface.errors import UserError
from fakeface.files import read_json, replacing
from stages import run

RECORDS = ("dvc.lock", "data/dvc.lock")
PATHS_IN_USE = ".dvc/tmp/rwlock"
STAGE_START = re.compile(rb"^  \S", re.MULTILINE)


def main() -> None:
    repair(Path())


def repair(root: Path) -> None:
    try:
        with Repo(str(root)) as repo, repo.lock:  # so no DVC is writing these files now
            remove_if_unreadable(root / PATHS_IN_USE)
            for name in RECORDS:
                drop_unfinished_stage(root / name)
    except DvcException as error:
        raise UserError(str(error)) from error


def remove_if_unreadable(file: Path) -> None:
    try:
        read_json(file)
    except FileNotFoundError:
        pass
    except ValueError:
        file.unlink()
        print(f"{file} was cut short. Removed it.")


def drop_unfinished_stage(file: Path) -> None:
    """Damage before the last stage, as from a merge conflict, is no cut and is left to the user."""
    if not file.exists() or is_valid(content := file.read_bytes()):
        return
    starts = [match.start() for match in STAGE_START.finditer(content)]
    if len(starts) < 2:
        file.unlink()
    elif is_valid(whole := content[: starts[-1]]):
        with replacing(file) as unfinished:
            unfinished.write_bytes(whole)
    else:
        return
    print(f"{file} was cut short. The stages that it lost are restored, or run again.")


def is_valid(content: bytes) -> bool:
    try:
        Lockfile.validate(parse_yaml(content.decode(), "dvc.lock"))
    except (DvcException, UnicodeDecodeError):
        return False
    return True


if __name__ == "__main__":
    run(main)
