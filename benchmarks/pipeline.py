"""A scratch pipeline, made as a user would make one, with a DVC cache of its own."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from fakeface import params, paths
from fakeface.errors import UserError
from stages.study import overridden


def python(*arguments: object, cwd: Path | None = None) -> str:
    """Runs this Python, which is also the one that the stages find. Gives what it printed."""
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "DVC_NO_ANALYTICS": "1",
    }
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise UserError(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def create(root: Path, overrides: dict[str, Any]) -> None:
    python("-m", "fakeface", "init", root)
    file = root / paths.PARAMS
    YAML().dump(overridden(params.read_yaml(file), overrides, file), file)


def repro(root: Path) -> str:
    return python("-m", "dvc", "repro", cwd=root)
