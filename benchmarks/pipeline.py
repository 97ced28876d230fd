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


def activated() -> dict[str, str]:
    """The environment in which the stages find this Python."""
    return os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "DVC_NO_ANALYTICS": "1",
    }


def python(
    *arguments: object, cwd: Path | None = None, environment: dict[str, str] | None = None
) -> str:
    """Runs this Python, and gives what it printed."""
    command, environment = [sys.executable, *map(str, arguments)], environment or activated()
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise UserError(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def create(
    root: Path, overrides: dict[str, Any], environment: dict[str, str] | None = None
) -> None:
    python("-m", "fakeface", "init", root, environment=environment)
    file = root / paths.PARAMS
    YAML().dump(overridden(params.read_yaml(file), overrides, file), file)


def repro(root: Path) -> str:
    return python("-m", "dvc", "repro", cwd=root)
