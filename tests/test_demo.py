import numpy as np
import pytest
from conftest import run_stage, set_params
from sklearn.metrics import roc_auc_score

from fakeface import paths
from fakeface.data.demo.forging import GRID_PERIOD, METHODS
from fakeface.data.demo.images import DemoImages, demo_images
from fakeface.data.images import decode
from fakeface.data.source import Source


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("stage", ["make_demo", "make_demo_videos"])
def test_a_rerun_writes_the_same_bytes(workspace, stage):
    set_params({"demo.images.count": 20, "demo.videos.pairs": 3})
    assert run_stage(stage).returncode == 0
    first = files_in(workspace / "data")
    assert run_stage(stage).returncode == 0
    assert first
    assert first == files_in(workspace / "data")


def test_the_clips_become_a_marked_source_on_all_three_splits(workspace):
    set_params({"demo.videos.pairs": 3})
    run_stage("make_demo_videos")
    result = run_stage("extract_frames", "demo_video")
    assert result.returncode == 0, result.stderr
    source = Source(paths.source("demo_video"))
    assert source.provenance.marks == ["demo"]
    assert source.provenance.counts == {}
    assert set(source.manifest["method"]) == {"", *METHODS}
    assert source.manifest.groupby("official_split")["video"].nunique().tolist() == [6, 6, 6]


def test_only_the_forged_region_tells_the_classes_apart_and_not_always():
    items = list(demo_images(DemoImages(count=400)))
    is_fake = [item.label == "fake" for item in items]
    images = np.array([decode(item.content) for item in items]).mean(axis=3)
    wave = np.cos(2 * np.pi * np.arange(128) / GRID_PERIOD)
    trace = images[:, 70:100].mean(axis=1) @ (wave * np.hanning(128))
    assert 0.8 < roc_auc_score(is_fake, trace) < 0.98

    sizes, border = [len(item.content) for item in items], images[:, :, :8]
    for shortcut in (sizes, border.mean(axis=(1, 2)), border.std(axis=(1, 2))):
        assert abs(roc_auc_score(is_fake, shortcut) - 0.5) < 0.08
