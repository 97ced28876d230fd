"""A pipeline has its own copy of the library, which may be edited, or older than the installed one.

Commands run that copy only if this user's `fakeface init` made it. A pipeline from elsewhere is
someone else's code, and scoring with its models must not run it.
"""

import hashlib
import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from fakeface.cache import user_cache
from fakeface.project.template import LIBRARY, code_in

# Random, and outside git, so that another pipeline at the same path is not taken for this one.
TOKEN = Path(".dvc/tmp/fakeface_token")


def trust(root: Path) -> None:
    (root / TOKEN).parent.mkdir(exist_ok=True)
    (root / TOKEN).write_text(os.urandom(16).hex())
    record = record_of(root.resolve())
    record.parent.mkdir(parents=True, exist_ok=True)
    record.touch()


def record_of(root: Path) -> Path:
    key = hashlib.sha256(bytes(root) + (root / TOKEN).read_bytes()).hexdigest()
    return user_cache() / "pipelines" / key


def pipeline_around(*places: Path) -> Path | None:
    for place in map(Path.resolve, places):
        for root in (place, *place.parents):
            with suppress(PermissionError):
                if (root / "dvc.yaml").is_file() and (root / "fakeface/__main__.py").is_file():
                    return root
    return None


def hand_over(model: Path | str | None) -> None:
    """Starts the command again in the pipeline of the model, or else of the current folder."""
    root = pipeline_around(Path(model or ".").expanduser(), Path())
    if root is None or root == LIBRARY.parent:
        return
    if os.access(root / TOKEN, os.R_OK) and (root / TOKEN).is_file() and record_of(root).exists():
        search_path = os.pathsep.join(filter(None, (str(root), os.environ.get("PYTHONPATH"))))
        command = [sys.executable, "-P", "-m", "fakeface", *sys.argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONPATH": search_path})
    if model and code_in(root / "fakeface/models") != code_in(LIBRARY / "models"):
        print(
            f"The models in {root} differ from the installed fakeface's, which are used. To use "
            f"that code, if you trust it, run `{shlex.quote(sys.executable)} -m fakeface` there.",
            file=sys.stderr,
        )
