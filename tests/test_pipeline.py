"""The pipeline as users drive it, through the real DVC, on a very small selection."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, set_params
from imports import code_of

from fakeface.files import read_json, read_table
from fakeface.params import read_yaml

MODEL = "lightffdnet_v1"
SMALL = {
    "models": [MODEL],
    "epochs": 2,
    "trials": 1,
    "device": "cpu",
    f"model.{MODEL}.filters": [4, 8],
    "demo.images.count": 100,
    "demo.videos.pairs": 10,
    "dataset.demo.resize.size": 32,
    "dataset.demo_video.resize.size": 32,
}
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    **{f"GIT_{who}_NAME": "Tester" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "tester@example.com" for who in ("AUTHOR", "COMMITTER")},
}


def sh(root, *command, fails=False):
    done = subprocess.run(command, cwd=root, env=ENVIRONMENT, capture_output=True, text=True)
    printed = done.stdout + done.stderr
    assert bool(done.returncode) == fails, printed
    assert "Traceback" not in printed
    return printed


def ran(printed):
    return {name.partition("@")[0] for name in re.findall(r"Running stage '(.+)'", printed)}


def metrics_of(root):
    return {file.relative_to(root): file.read_bytes() for file in root.glob("metrics/*/*")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A git repository in which `dvc repro` has run on `demo`, and been committed."""
    root = tmp_path_factory.mktemp("pipeline")
    for folder in ("fakeface", "stages"):
        shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in "dvc.yaml data/dvc.yaml params.yaml .gitignore .dvcignore .dvc/config".split():  # noqa: SIM905
        (root / file).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / file, root / file)
    shutil.copy(ROOT / ".dvc/.gitignore", root / ".dvc")
    set_params(SMALL | {"datasets": ["demo"]}, root)
    sh(root, "git", "init")
    sh(root, "dvc", "repro")
    sh(root, "git", "add", ".")
    sh(root, "git", "commit", "-m", "First run")
    return root


@pytest.fixture
def root(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "pipeline")


def test_every_stage_lists_the_code_that_it_imports():
    stages = read_yaml(ROOT / "dvc.yaml")["stages"] | read_yaml(ROOT / "data/dvc.yaml")["stages"]
    for name, stage in stages.items():
        for script in ("robustness", "transfer") if name == "check" else (name,):
            deps = [d.replace("${item.check}", script) for d in stage.get("do", stage)["deps"]]
            assert all((ROOT / d).exists() for d in deps if d.startswith(("fakeface", "stages")))
            assert [file for file in code_of(script) if not file.startswith(tuple(deps))] == []


def test_only_stages_that_run_a_model_import_keras():
    scripts = [file.stem for file in (ROOT / "stages").glob("[a-z]*.py")]
    with_models = {name for name in scripts if any("/models/" in file for file in code_of(name))}
    assert with_models == {"train", "robustness", "transfer"}


def test_a_second_run_does_nothing_and_a_forced_one_gives_the_same_bytes(root):
    assert ran(sh(root, "dvc", "repro")) == set()
    assert {"data/dvc.yaml:make_demo", "train"} <= ran(sh(root, "dvc", "repro", "--force"))
    assert set(sh(root, "git", "diff", "--name-only").split()) <= {"dvc.lock"}
    assert "demo" in read_json(root / f"metrics/demo/{MODEL}.json")["marks"]
    assert "shortcut" in (root / f"data/models/demo/{MODEL}/card.md").read_text()


def test_a_stage_run_by_hand_never_writes_through_a_link_into_the_cache(root):
    sh(root, "dvc", "checkout", "--relink")
    cached = {file: file.stat() for file in (root / ".dvc/cache/files").glob("*/*/*")}
    assert any(status.st_nlink > 1 for status in cached.values())
    for stage in read_yaml(root / "dvc.lock")["stages"].values():
        sh(root, *stage["cmd"].split())
    for file, before in cached.items():
        assert (file.stat().st_mtime_ns, file.stat().st_nlink) == (before.st_mtime_ns, 1)


def test_an_experiment_reruns_training_only_and_going_back_is_cached(root):
    before = metrics_of(root)
    assert ran(sh(root, "dvc", "exp", "run", "-S", "epochs=5")) == {"train", "evaluate", "report"}
    diff = sh(root, "dvc", "metrics", "diff", "--md")
    assert "test.roc_auc" in diff
    assert len(diff.splitlines()) < 20
    plots = json.loads(sh(root, "dvc", "plots", "diff", "--json"))
    assert not plots.get("errors")
    assert set(plots["data"][f"plots/demo/{MODEL}/roc.csv"][0]["revisions"]) == {
        "HEAD",
        "workspace",
    }

    assert ran(sh(root, "dvc", "exp", "run", "-S", "epochs=2")) == set()
    assert metrics_of(root) == before


def test_a_queued_experiment_runs(root):
    sh(root, "dvc", "exp", "run", "--queue", "--name", "longer", "-S", "epochs=3")
    sh(root, "dvc", "exp", "run", "--run-all")
    sh(root, "dvc", "exp", "apply", "longer")
    assert read_json(root / f"data/models/demo/{MODEL}/card.json")["epochs"] == 3
    assert "data/sources" not in sh(root, "git", "ls-files")
    assert "data/sources" not in sh(root, "git", "ls-tree", "-r", "refs/exps/exec/EXEC_APPLY")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("models=[lightfdnet_v1]", "Unknown model 'lightfdnet_v1'. Choose from: lightffdnet_v1"),
        ("datasets=[hrad]", "Unknown data set 'hrad'. Choose from: demo, demo_video, hard"),
        ("precision=half", "precision is 'half'. Input should be 'auto', 'float32'"),
    ],
)
def test_a_mistyped_name_gets_the_valid_ones(root, change, message):
    assert message in sh(root, "dvc", "exp", "run", "-S", change, fails=True)


def test_stale_metrics_are_found_in_a_clone_without_data(finished, tmp_path):
    def check_after_editing(file):
        with (tmp_path / file).open("a") as opened:
            opened.write("\n")
        printed = sh(tmp_path, "python", "-m", "stages.check_lock", fails=True)
        sh(tmp_path, "git", "checkout", ".")
        return printed

    sh(tmp_path, "git", "clone", finished, ".")
    assert "up to date" in sh(tmp_path, "python", "-m", "stages.check_lock")
    model, plot = map(
        check_after_editing, ("fakeface/models/lightffdnet.py", "fakeface/evaluation/figures.py")
    )
    assert "train@" in model
    assert "split@" not in model
    assert "evaluate@" in plot
    assert "train@" not in plot
    assert "evaluate@" in check_after_editing(f"metrics/demo/{MODEL}.json")


def test_a_study_with_video_a_union_and_checks(root):
    set_params(
        {
            "union.both": {"first": "demo", "second": "demo_video"},
            "mix.again": {"real": "demo_video", "fake": "demo_video"},
            "dataset.both": {"split": {"scheme": "official"}, "resize": {"size": 32}},
            "dataset.again": {"split": {"scheme": "80/20"}, "resize": {"size": 32}},
        },
        root,
    )
    study = root / "studies/tiny"
    study.mkdir(parents=True)
    (study / "study.yaml").write_text(
        "runs: [{datasets: [both, again], checks: [transfer]},"
        " {datasets: [demo], checks: [robustness]}]"
    )
    before = metrics_of(root)
    assert "Choose from: tiny" in sh(root, "python", "-m", "stages.study", "tniy", fails=True)
    assert "Running stage 'train@demo-" not in sh(root, "python", "-m", "stages.study", "tiny")
    assert metrics_of(root) == before
    assert (
        read_json(study / "provenance.json")["commit"] == sh(root, "git", "rev-parse", "@").strip()
    )
    assert "Robustness" in (study / "report.md").read_text()

    evaluated = read_json(study / f"metrics/demo/{MODEL}.json")["test"]
    robustness = read_json(study / f"metrics/demo/{MODEL}.robustness.json")
    assert robustness["clean"] == {name: evaluated[name] for name in ("accuracy", "roc_auc")}
    assert {"jpeg_75", "downscale_0_5", "blur_1", "noise_5", "crop_0_1"} <= set(robustness)

    pipeline = root / ".studies/tiny"
    assert sh(pipeline, "dvc", "config", "core.analytics") == "false\n"
    demo, both, again = (
        read_table(pipeline / f"data/splits/{name}.csv").set_index("sha256")["split"]
        for name in ("demo", "both", "again")
    )
    assert both[demo.index].equals(demo)
    assert "video_accuracy" in read_json(study / f"metrics/both/{MODEL}.json")["test"]
    transfer = read_json(pipeline / f"data/details/both/{MODEL}.transfer.json")
    tested = again.index[again == "test"]
    identical = tested.isin(both.index[both != "test"]).sum()
    assert transfer["again"]["seen_in_training"] >= identical > 0
    assert transfer["again"]["images"] + transfer["again"]["seen_in_training"] == len(tested)
    assert transfer["both"]["images"] == (both == "test").sum()
