"""Every stage, stopped in the middle of a write under the real DVC, and the run after that."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from clips import write_video
from conftest import ROOT, SHARED_DATA, set_params
from loopback import put, serving
from pictures import photos, picture
from test_pipeline import ENVIRONMENT, MODEL, SMALL

from fakeface.files import read_json, sha256_of
from fakeface.params import read_yaml

# One data set that needs most kinds of source. The others are asked for by name.
PARAMS = SMALL | {
    "datasets": ["both"],
    "checks": ["robustness"],
    "robustness": {"jpeg": [50], "downscale": [], "blur": [], "noise": [], "crop": [], "shift": []},
    "epochs": 1,
    "partial_data": True,
    "demo.images.count": 40,
    "demo.videos.pairs": 3,
    "mix.mixed": {"real": "hard", "fake": "demo_video"},
    "union.both": {"first": "mixed", "second": "demo"},
    "dataset.mixed": {"split": {"scheme": "80/20"}},
    "dataset.both": {"split": {"scheme": "official"}, "resize": {"size": 32}},
}
OWN = "data/dvc.yaml:import_folder@own"
FFPP = "data/dvc.yaml:download_ffpp"
HAS_FFPP_LISTS = (SHARED_DATA / "ffpp-splits").is_dir()
RESIZE = "resize@both"
HOLDS_TIMES = re.compile(rf"^report/|(timing\.json|card\.md|details/both/{MODEL}\.json)$")


class Pipeline:
    def __init__(self, root, environment):
        self.root, self.environment = root, environment

    def sh(self, *command, **environment):
        printed = subprocess.run(
            command,
            cwd=self.root,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ).stdout
        assert "Traceback" not in printed
        return printed

    def repro(self):
        """The stages that ran, in order."""
        printed = self.sh("dvc", "repro", "dvc.yaml", OWN, *[FFPP] * HAS_FFPP_LISTS)
        assert "ERROR" not in printed, printed
        return re.findall(r"Running stage '(.+)'", printed)

    def outputs(self):
        """The files of each stage that has run."""
        found = {}
        for lock, prefix in (("dvc.lock", ""), ("data/dvc.lock", "data/dvc.yaml:")):
            for name, stage in read_yaml(self.root / lock)["stages"].items():
                outs = [self.root / out["path"] for out in stage["outs"]]
                files = (file for out in outs for file in (out, *out.rglob("*")))
                found[prefix + name] = [file for file in files if file.is_file()]
        return found

    def hashes(self):
        files = (file for files in self.outputs().values() for file in files)
        named = {str(file.relative_to(self.root)): file for file in files}
        return {name: HOLDS_TIMES.search(name) is None and sha256_of(named[name]) for name in named}

    def strike(self, fault, stages):
        """Runs each of `stages` until half of its largest file is written."""
        limits = {
            name: max(file.stat().st_size for file in files if not file.is_symlink()) // 2
            for name, files in self.outputs().items()
        }
        return self.sh(
            *("dvc", "repro", "--force", "--single-item", "--ignore-errors"),
            *reversed(stages),  # so that each still finds its inputs
            PYTHONPATH=str(ROOT / "tests/faults"),
            FAULT=fault,
            LIMITS=json.dumps(limits),
        )

    def leftovers(self):
        checkpoints = filter(os.path.isfile, self.root.glob("data/checkpoints/**/*"))
        return [*self.root.rglob(".unfinished.*"), *checkpoints]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recovery")
    copies = folder / "copies"
    put(copies / "hardfakevsrealfaces", {item.path: item.content for item in photos(30, 2)})
    with pytest.MonkeyPatch.context() as patch, serving(patch):
        proxies = {name: value for name, value in os.environ.items() if "_proxy" in name.lower()}
        places = {"FAKEFACE_DATA": str(copies), "FAKEFACE_CACHE": str(folder / "cache")}
        environment = ENVIRONMENT | proxies | places | {"FAKEFACE_FFPP_SERVER": ""}
        Pipeline(ROOT, environment).sh(sys.executable, "-m", "fakeface", "init", folder / "root")
        pipeline = Pipeline(folder / "root", environment)
        set_params(PARAMS | {"folder.own.path": str(copies / "hardfakevsrealfaces")}, pipeline.root)
        if HAS_FFPP_LISTS:
            (copies / "ffpp-splits").symlink_to(SHARED_DATA / "ffpp-splits")
            original = read_json(copies / "ffpp-splits/train.json")[0][0]
            video = copies / f"original_sequences/youtube/c23/videos/{original}.mp4"
            video.parent.mkdir(parents=True)
            write_video(video, [picture(0)])
        pipeline.stages = pipeline.repro()
        yield pipeline


@pytest.fixture
def pipeline(finished, tmp_path):
    return Pipeline(
        shutil.copytree(finished.root, tmp_path / "root", symlinks=True), finished.environment
    )


def test_no_stage_is_left_out_of_these_tests(finished):
    declared = read_yaml(ROOT / "dvc.yaml")["stages"] | read_yaml(ROOT / "data/dvc.yaml")["stages"]
    tried = {re.split("[:@]", name.removeprefix("data/dvc.yaml:"))[0] for name in finished.stages}
    assert declared.keys() - tried == (set() if HAS_FFPP_LISTS else {"download_ffpp"})


def test_a_stage_without_room_says_so_and_leaves_nothing_unfinished(finished, pipeline):
    _, *printed = pipeline.strike("no room", finished.stages).split("Running stage ")
    assert len(printed) == len(finished.stages)
    for of_stage in printed:
        assert re.search(r"Could not write (data|plots|report)/.+ run the same command", of_stage)
    assert pipeline.leftovers() == []
    assert not any(stage.startswith("train") for stage in pipeline.repro())  # it is in the cache
    assert pipeline.hashes() == finished.hashes()
    for restored in pipeline.root.glob("metrics/*/*"):  # git and editors may write to these
        assert restored.stat().st_nlink == 1
        assert restored.stat().st_mode & 0o200


def test_killed_stages_run_again_and_give_the_same_bytes(finished, pipeline):
    printed = pipeline.strike("kill stage", finished.stages)
    assert len(re.findall("exited with (-9|137)", printed)) == len(finished.stages)
    assert len(pipeline.leftovers()) >= len(finished.stages) - 1  # clips are written in place
    shutil.rmtree(pipeline.root / ".dvc/cache")
    assert {RESIZE, f"train@both-{MODEL}", "report"} <= set(pipeline.repro())
    assert pipeline.hashes() == finished.hashes()
    # DVC restores this small copy from its original's cache entry, so nothing writes it again.
    assert {file.name for file in pipeline.leftovers()} <= {".unfinished.profile.json"}


def test_killing_the_whole_group_leaves_a_lock_and_a_file_that_the_next_run_clears(
    finished, pipeline
):
    pipeline.strike("kill group", [RESIZE])
    assert read_json(pipeline.root / ".dvc/tmp/rwlock")["write"]
    assert pipeline.leftovers()
    # An experiment starts with a checkout, so the stage itself never runs.
    assert "Ran experiment" in pipeline.sh("dvc", "exp", "run")
    assert pipeline.hashes() == finished.hashes()
    assert pipeline.leftovers() == []


def test_a_stage_does_not_outlive_dvc(pipeline):
    assert "Interrupted" in pipeline.strike("kill dvc", [RESIZE])
    assert pipeline.leftovers() == []


def test_the_arrays_are_held_once(finished):
    cached = {file.stat().st_ino for file in (finished.root / ".dvc/cache").rglob("*")}
    assert (finished.root / "data/packed/both/train.npy").stat().st_ino in cached
    archive = (finished.root / "data/sources/both/images.zip").read_bytes()
    md5 = hashlib.md5(archive).hexdigest()
    assert not list((finished.root / ".dvc/cache").rglob(md5[2:]))
