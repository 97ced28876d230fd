"""The built wheel, installed outside the checkout and used as a newcomer would."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT, set_params
from modelling import pictures
from PIL import Image
from test_pipeline import MODEL, SMALL

from fakeface.cli.main import VERSION
from fakeface.files import read_json
from fakeface.project.template import template

OWN_MODEL = "my_net"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--wheel-dir", folder]
    subprocess.run([sys.executable, "-m", "pip", "wheel", *options, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def scripts(wheel, tmp_path):
    """A new environment's bin/. It borrows the dependencies, but not their link to the checkout."""
    folder, packages = tmp_path / "environment", Path(sysconfig.get_path("purelib"))
    venv.create(folder, symlinks=True)
    (folder / packages.relative_to(sys.prefix) / "borrowed.pth").write_text(str(packages))
    options = ["--quiet", "--no-deps", "--no-index", "--ignore-installed"]
    subprocess.run([folder / "bin/python", "-m", "pip", "install", *options, wheel], check=True)
    (folder / "bin/dvc").symlink_to(Path(sys.executable).with_name("dvc"))
    return folder / "bin"


def test_the_wheel_holds_the_roots_pipeline_inside_one_package(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packaged = {
            Path(name.removeprefix("fakeface/_pipeline/")): archive.read(name)
            for name in archive.namelist()
            if name.startswith("fakeface/")
        }
        tops = {name.partition("/")[0] for name in archive.namelist()}
    assert tops == {"fakeface", f"fakeface-{VERSION}.dist-info"}
    assert packaged == template()
    assert f"## {VERSION}\n" in (ROOT / "CHANGELOG.md").read_text()


def test_from_init_to_a_prediction_with_own_data_and_an_own_model(scripts, tmp_path):
    # The environment is not active, and git knows no name.
    environment = {"PATH": os.defpath, "HOME": str(tmp_path), "LANG": "C.UTF-8"}

    def shell(commands):
        done = subprocess.run(
            ["sh", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    root = tmp_path / "my pipeline"
    advice = shell(f"{scripts}/fakeface init '{root}'").partition("Next:")[2]
    set_params(SMALL | {"datasets": ["demo"], "epochs": 1}, root)
    shell(advice)
    assert (root / "report/report.html").exists()
    assert "roc_auc" in read_json(root / f"metrics/demo/{MODEL}.json")["test"]
    enter = advice.replace("dvc repro", "")
    assert shell(enter + "dvc config core.analytics") == "false\n"

    for index, picture in enumerate(pictures(60, 40)):
        file = tmp_path / "photos" / ("real", "fake")[index % 2] / f"{index}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(file)
    shell(enter + "fakeface add mine ../photos")
    with (root / "fakeface/models/registry.py").open("a") as registry:
        registry.write(f"MODELS['{OWN_MODEL}'] = LIGHTFFDNET\n")
    settings = {"learning_rate": 0.001, "batch_size": 8, "filters": [4]}
    changes = {"datasets": ["mine"], "dataset.mine.resize.size": 32, f"model.{OWN_MODEL}": settings}
    set_params(changes, root)
    shell(enter + f"dvc exp run -S 'models=[{OWN_MODEL}]'")

    model = root / "data/models/mine" / OWN_MODEL
    line = json.loads(shell(f"{scripts}/fakeface predict '{model}' photos/real/0.png --json"))
    assert line["path"] == "photos/real/0.png"
    assert 0 <= line["fake_probability"] <= 1


def test_a_stage_under_another_python_says_what_to_do(tmp_path):
    venv.create(tmp_path, symlinks=True)
    command = [tmp_path / "bin/python", "-m", "stages.check_names"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Activate fakeface's environment" in done.stderr
    assert "Traceback" not in done.stderr
