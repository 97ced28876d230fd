import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, set_params
from pictures import clip, encode, make_source, photos, picture, shared_photos

from fakeface import paths
from fakeface.audit import shortcuts
from fakeface.audit.probes import Sample, run_probe
from fakeface.data.images import resize
from fakeface.data.packed import Packed
from fakeface.data.source import Item
from fakeface.files import read_json
from stages import audit as audit_stage
from stages import resize as resize_stage
from stages import split as split_stage


@pytest.fixture(autouse=True)
def small_images(workspace):
    set_params({"dataset.demo.resize.size": 32})


def audit(items, **provenance):
    make_source(items, **provenance)
    for stage in (split_stage, resize_stage, audit_stage):
        stage.main("demo")
    return read_json(paths.details("demo", "audit"))


def flagged(result):
    return {name for name, probe in result["shortcuts"].items() if probe["flagged"]}


def stamp(image):
    image[8:12, 8:12] = 255
    return encode(image)


def black_line(image):
    image[-1] = 0
    return encode(image)


@pytest.mark.parametrize(
    ("probe", "mark", "blind"),
    [
        ("thumbnail", stamp, {"border"}),
        ("colour", lambda image: encode(image + np.uint8([0, 0, 20])), set()),
        ("border", black_line, set()),
        ("encoding", lambda image: encode(image, quality=76), {"thumbnail", "border"}),
        ("encoding", lambda image: encode(resize(image, 40)), set()),
    ],
)
def test_a_mark_on_a_quarter_of_one_class_is_flagged(probe, mark, blind):
    items = []
    for seed in range(640):
        save = mark if seed % 8 == 1 else encode
        items.append(Item(str(seed), ("real", "fake")[seed % 2], save(picture(seed, 32))))
    result = audit(items)
    assert probe in flagged(result)
    assert not flagged(result) & blind


def test_a_clean_set_passes_and_a_rerun_gives_the_same_bytes(workspace):
    result = audit(photos(150, 250), marks=["demo"])
    assert not flagged(result)
    assert result["majority_accuracy"] == 50 / 80
    for probe in result["shortcuts"].values():
        assert len(probe["correct"]) == 80
        assert probe["interval"][0] < probe["accuracy"] == np.mean(probe["correct"])
    metrics = read_json(paths.metrics("demo", "audit"))
    assert metrics["marks"] == "demo"
    assert list(metrics["shortcuts"]) == ["thumbnail", "colour", "border", "encoding"]
    assert set(metrics["leaks"].values()) == {0}

    before = {path: path.read_bytes() for path in workspace.rglob("*.*")}
    assert sum(path.suffix == ".png" for path in before) == 2
    audit_stage.main("demo")
    assert {path: path.read_bytes() for path in before} == before


def probe_on_numbers(seed, fake_share, marked_share, group_size=1):
    """1,000 rows of noise, 300 of them held out; the first feature carries the mark."""
    random = np.random.default_rng(seed)
    count = 1000 // group_size
    fake = np.repeat(random.permutation(np.arange(count) < fake_share * count), group_size)
    features = np.repeat(random.normal(size=(count, 5)), group_size, axis=0)
    features[fake & (np.cumsum(fake) * marked_share % 1 < marked_share), 0] += 8
    rows = pd.DataFrame({"label": np.where(fake, "fake", "real"), "path": "", "sha256": ""})
    rows["group"] = rows.index // group_size
    parts = (slice(700), slice(700, 800), slice(800, None))
    return run_probe(*(Sample(features[part], rows[part]) for part in parts))


@pytest.mark.parametrize("fake_share", [0.2, 0.5, 0.75])
def test_a_marked_quarter_is_flagged_whichever_class_is_larger(fake_share):
    assert all(probe_on_numbers(seed, fake_share, 0.25)["flagged"] for seed in range(4))


@pytest.mark.parametrize(("fake_share", "group_size"), [(0.5, 1), (0.8, 1), (0.5, 20)])
def test_noise_is_not_flagged_even_when_frames_repeat(fake_share, group_size):
    assert not any(
        probe_on_numbers(seed, fake_share, 0, group_size)["flagged"] for seed in range(8)
    )


def test_a_large_set_is_sampled_but_every_test_image_is_scored(monkeypatch):
    monkeypatch.setitem(shortcuts.MAX_IMAGES, "train", 20)
    pngs = [Item(str(seed), "fake", encode(picture(seed), "PNG")) for seed in range(100, 150)]
    result = audit(photos(50, 0) + pngs)
    assert len(shortcuts.sample_rows(Packed(paths.packed("demo")), "train")) == 20
    assert result["shortcuts"]["encoding"]["correct"] == [1] * 20


def test_planted_leaks_are_reported(capsys):
    set_params({"dataset.demo.split.scheme": "official"})
    items = photos(20, 20) + photos(5, 5, 100, official_split="test")
    items += [
        replace(items[0], path="again.jpg"),
        Item("of-test.jpg", "real", encode(picture(100), quality=50)),
        Item("mislabelled.jpg", "fake", encode(picture(1)[:, ::-1])),
    ]
    files = audit(items)["leaks"]["files"]
    assert read_json(paths.metrics("demo", "audit"))["leaks"] == {
        "identical_copies": 1,
        "near_copies": 2,
        "copies_removed": 1,
        "opposite_labels": 1,
        "groups_across_splits": 0,
    }
    assert files["removed"] == ["of-test.jpg"]
    assert "mislabelled.jpg, real/1.jpg" in capsys.readouterr().out


def test_a_face_swap_is_no_leak_but_a_split_of_frames_is():
    items = []
    for number in range(10):
        frames = [picture(100 * number + step) for step in range(10)]
        items += clip(f"real{number}", "real", frames, group=str(number))
        for frame in frames:
            frame[28:36, 28:36] += 6
        items += clip(f"swap{number}", "fake", frames, group=str(number))
    audit(items)
    assert set(read_json(paths.metrics("demo", "audit"))["leaks"].values()) == {0}
    set_params({"dataset.demo.split.leak_frames": True})
    result = audit(items)
    assert (result["leaks"]["groups_across_splits"], result["marks"]) == (10, ["leaky_split"])


def test_thumbnails_give_the_hard_set_away(shared_data):
    result = audit(shared_photos(shared_data / "hardfakevsrealfaces")[::3])
    assert result["best"] == "thumbnail"
    assert result["shortcuts"]["thumbnail"]["accuracy"] > 0.97


def test_the_data_stages_import_no_keras():
    code = "import sys, stages.audit, stages.resize, stages.split; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"keras", "tensorflow"} & set(loaded)
