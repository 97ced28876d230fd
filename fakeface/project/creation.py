"""Writes a new pipeline into a folder, and puts it under git."""

import os
import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from fakeface.data.messages import some
from fakeface.errors import UserError
from fakeface.files import replacing
from fakeface.project.own_copy import trust
from fakeface.project.template import CONFIG, IGNORE_LISTS, template

STAND_IN = {"user.name": "fakeface", "user.email": "fakeface@localhost"}


def create(root: Path) -> str:
    """Says what it did. A file that is already right stays, so a broken run can be repeated."""
    if not shutil.which("git"):
        raise UserError("A pipeline needs git. Install it, and run this again.")
    if not (existing := nearest_existing(root)).is_dir():
        raise UserError(f"{existing} is not a folder. Name a folder, or a new one.")
    files = template()
    shared = [name for name in (CONFIG, *IGNORE_LISTS) if (root / name).is_file()]
    if taken := [n for n in files if n not in shared and not fits(root / n, files[n])]:
        raise UserError(
            f"{root} already has other files in the place of {some(map(str, taken))}. "
            f"Nothing was changed. Name a new folder, such as {root / 'detector'}."
        )
    root.mkdir(parents=True, exist_ok=True)
    notes = [f"Created a pipeline in {root.resolve()}."]
    ensure_repository(root, files)
    for name, content in files.items():
        if name == CONFIG and name in shared:
            if (root / name).read_bytes() != content:
                dvc_config = (sys.executable, "-P", "-m", "dvc", "config", "--local")
                checked(root, *dvc_config, "core.analytics", "false")
                notes.append(f"Kept your {name}, and turned analytics off in {name}.local.")
        elif name in shared:
            if append_missing_lines(root / name, content):
                notes.append(f"Added lines to the end of your {name}.")
        elif not (root / name).exists():
            with replacing(root / name) as unfinished:
                unfinished.write_bytes(content)
    for key, value in STAND_IN.items():  # `dvc exp run` fails without both
        if call(root, "git", "config", key).returncode:
            checked(root, "git", "config", key, value)
            notes.append(
                f"Git had no {key}, so here it is {value}. `git config {key} YOURS` changes it."
            )
    notes.append(track(root, files))
    trust(root)
    return "\n".join(notes)


def fits(file: Path, content: bytes) -> bool:
    if (existing := nearest_existing(file)) != file:
        return existing.is_dir()
    return file.is_file() and file.read_bytes() == content


def nearest_existing(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if os.path.lexists(place))


def append_missing_lines(file: Path, content: bytes) -> bool:
    present = file.read_bytes()
    missing = [line for line in content.splitlines() if line not in present.splitlines()]
    if missing:
        with file.open("ab") as opened:
            opened.write(b"\n" + b"\n".join(missing) + b"\n")
    return bool(missing)


def ensure_repository(root: Path, names: Collection[Path]) -> None:
    """An enclosing repository serves, unless it ignores a file: DVC would then skip that file."""
    inside = not call(root, "git", "rev-parse", "--show-toplevel").returncode
    ignored = call(root, "git", "check-ignore", *names).stdout.splitlines() if inside else []
    if ignored and (root / ".git").exists():
        raise UserError(
            f"Git ignores {some(ignored)} in {root}, and DVC needs those tracked. Nothing was "
            f"changed. Name a new folder, such as {root / 'detector'}."
        )
    if ignored or not inside:
        checked(root, "git", "init")


def track(root: Path, names: Collection[Path]) -> str:
    """Experiments need a first commit. A history that exists is the user's to add to."""
    checked(root, "git", "add", *names)
    if not call(root, "git", "rev-parse", "--verify", "HEAD").returncode:
        return "Its files are staged in git, for you to commit."
    checked(root, "git", "commit", "-m", "Add a pipeline", *names)
    return "Its files are committed to git."


def call(root: Path, *command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")


def checked(root: Path, *command: str | Path) -> None:
    if (done := call(root, *command)).returncode:
        raise UserError(
            f"Setting up {root} stopped:\n{(done.stderr or done.stdout).strip()}\n"
            "Correct that, and run the same command to go on."
        )
