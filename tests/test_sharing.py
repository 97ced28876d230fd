"""Runs the commands of docs/sharing.md."""

import re

from conftest import ROOT, set_params
from test_pipeline import SMALL, sh

from fakeface.cli.main import main

PAGE = (ROOT / "docs/sharing.md").read_text()
COMMANDS = dict(re.findall(r"<!-- tested: (\w+) -->\n```sh\n(.*?)```", PAGE, re.DOTALL))
MODELS = ["lightffdnet_v1", "lightffdnet_v2"]


def follow(root, step, **variables):
    settings = [f"{name}={value}" for name, value in variables.items()]
    return sh(root, "env", *settings, "sh", "-ec", COMMANDS[step])


def clone(origin, name):
    sh(origin.parent, "git", "clone", origin, name)
    return origin.parent / name


def weights(root):
    return {file.parent.name: file.read_bytes() for file in root.glob("data/models/*/*/weights.*")}


def test_two_clones_each_train_half_and_a_third_gets_the_whole_report(tmp_path, monkeypatch):
    monkeypatch.setenv("FAKEFACE_CACHE", str(tmp_path / "cache"))
    origin = tmp_path / "origin.git"
    sh(tmp_path, "git", "init", "--bare", origin)
    home = clone(origin, "home")
    assert main(["init", str(home)]) == 0
    grid = {"datasets": ["demo"], "models": MODELS, "model.lightffdnet_v2.filters": [4, 4, 4]}
    set_params(SMALL | grid | {"epochs": 1}, home)
    follow(home, "remote", STORAGE=tmp_path / "storage")
    follow(home, "prepare")

    trained = {}
    for task, model in enumerate(MODELS):
        worker = clone(origin, f"task{task}")
        follow(worker, "task", TASK=task, TASKS=2)
        assert list(weights(worker)) == [model]
        assert not (worker / "data/sources").exists()
        trained |= weights(worker)

    third = clone(origin, "third")
    ran = re.findall(r"Running stage '(\w+)", follow(third, "gather"))
    assert set(ran) == {"attach_profile", "evaluate", "report"}
    assert weights(third) == trained
    report = (third / "report/report.md").read_text()
    assert all(
        model in report and (third / f"metrics/demo/{model}.json").exists() for model in MODELS
    )

    follow(third, "publish")
    follow(tmp_path, "fetch", REPOSITORY=origin)
    assert (tmp_path / "detector/weights.safetensors").read_bytes() == trained[MODELS[0]]
