import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real data sets in ../shared/data")
    return SHARED_DATA


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty pipeline root with the default params, as the current folder, and its own cache."""
    root = tmp_path / "workspace"
    root.mkdir()
    shutil.copy(ROOT / "params.yaml", root)
    monkeypatch.chdir(root)
    monkeypatch.setenv("FAKEFACE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("FAKEFACE_DATA", raising=False)
    return root


def set_params(values, root=Path()):
    """Edits params.yaml: set_params({"dataset.demo.resize.size": 32})."""
    from ruamel.yaml import YAML

    yaml = YAML()
    params = yaml.load(root / "params.yaml")
    for name, value in values.items():
        *parents, last = name.split(".")
        place = params
        for parent in parents:
            place = place.setdefault(parent, {})
        place[last] = value
    yaml.dump(params, root / "params.yaml")


def run_stage(name, *arguments, **environment):
    """Runs a stage's script in the current folder, as DVC would."""
    return subprocess.run(
        [sys.executable, "-m", f"stages.{name}", *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | environment,
        capture_output=True,
        text=True,
    )
