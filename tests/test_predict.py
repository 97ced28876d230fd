"""`fakeface predict` and the Python API, on a model whose fakes carry a mark in one corner."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from clips import moving_frames, write_video
from conftest import ROOT, run_stage, set_params
from pictures import encode, make_source, picture
from PIL import Image

from fakeface import Detector, paths
from fakeface.cli.main import main
from fakeface.data.faces import YUNET_FILE
from fakeface.data.packed import Packed
from fakeface.data.source import Item
from fakeface.data.video.reading import Video
from fakeface.errors import UserError
from fakeface.files import read_json, write_json
from fakeface.prediction.excerpts import Excerpts
from fakeface.prediction.videos import MAX_FRAMES

NAME = "lightffdnet_v1"
MODEL = str(paths.model("demo", NAME))


def sample(seed, fake):
    image = picture(seed)
    if fake:
        image[4:20, 44:60] = 255
    return image


def save(path, fake=False, seed=1000):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(encode(sample(seed, fake), "PNG"))
    return str(path)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The current folder. The face detector is a damaged file, so nothing is downloaded."""
    root = tmp_path_factory.mktemp("predict")
    shutil.copy(ROOT / "params.yaml", root)
    (root / YUNET_FILE).touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setenv("FAKEFACE_CACHE", str(root / "cache"))
        patch.setenv("FAKEFACE_DATA", str(root))
        model = {"learning_rate": 0.003, "batch_size": 16, "filters": [4, 8]}
        set_params({"epochs": 6, "trials": 1, "device": "cpu", "precision": "float32"})
        set_params({f"model.{NAME}": model, "dataset.demo.resize.size": 32})
        make_source(
            Item(f"{n}.png", ("real", "fake")[n % 2], encode(sample(n, n % 2), "PNG"))
            for n in range(300)
        )
        for stage in ("split", "resize", "profile", f"train {NAME}", f"attach_profile {NAME}"):
            script, *rest = stage.split()
            done = run_stage(script, "demo", *rest)
            assert not done.returncode, done.stderr
        yield Detector(MODEL)


def test_test_images_get_the_scores_of_training(trained, tmp_path):
    for row, name in enumerate(Packed(paths.packed("demo")).rows("test")["path"]):
        seed = int(Path(name).stem)
        save(tmp_path / f"{row:03}.png", seed % 2, seed)
    scores = pd.read_csv(paths.run("demo", NAME) / "scores.csv")
    expected = scores.query("split == 'test' and epoch == 6")["probability"]
    results = list(trained.predict_all(tmp_path))
    assert [result.fake_probability for result in results] == pytest.approx(expected, abs=1e-4)
    assert sum(result.verdict == "unsure" for result in results) < len(results) / 5


def test_a_bad_file_gets_its_line_and_the_rest_go_on(trained, tmp_path, capsys):
    save(tmp_path / "a fake.JPG", fake=True)
    save(tmp_path / "deep/real.mp4")
    (tmp_path / "cut.png").write_bytes(encode(picture(0), "PNG")[:200])
    (tmp_path / "clip.mkv").write_text("no video")
    (tmp_path / "phone.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(40))
    (tmp_path / "notes.txt").touch()
    (tmp_path / "._a.jpg").touch()
    (tmp_path / "deep/back").symlink_to(tmp_path)
    (tmp_path / "empty").mkdir()
    os.mkfifo(tmp_path / "pipe.jpg")
    assert main(["predict", MODEL, str(tmp_path), str(tmp_path / "empty"), "no.jpg", "--json"]) == 1
    printed = capsys.readouterr()
    lines = {Path(line["path"]).name: line for line in map(json.loads, printed.out.splitlines())}
    assert [lines.pop(name)["verdict"] for name in ("a fake.JPG", "real.mp4")] == ["fake", "real"]
    causes = {"cut.png": "cut short", "clip.mkv": "MKV", "phone.heic": "HEIC", "no.jpg": "no such"}
    for name, cause in (causes | {"empty": "no image", "pipe.jpg": "regular"}).items():
        assert set(lines[name]) == {"path", "error"}
        assert cause in lines.pop(name)["error"]
    assert not lines
    assert "skipped: 1" in printed.err
    with pytest.raises(UserError, match=r"cut\.png: damaged"):
        trained.predict(tmp_path / "cut.png")


def test_file_names_stay_text(trained, capsys):
    names = [save(name) for name in ("=1+1.png", "a;@b.png", "red\x1b[31m\n.png", "\udcff.png")]
    assert main(["predict", MODEL, *names, "--csv"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    shown = ["'=1+1.png", "a;'@b.png", r"red\x1b[31m\n.png", r"\udcff.png"]
    assert [row["path"] for row in rows] == shown
    assert {row["verdict"] for row in rows} == {"real"}
    main(["predict", MODEL, *names])
    assert [line.split()[2] for line in capsys.readouterr().out.splitlines()[3:]] == shown[2:]


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (
            np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype="u1"),
            "unlike the training images",
        ),
        (picture(1000)[..., 0], "greyer"),
        (picture(1000, side=12), "smaller"),
        (np.tile(picture(1000), (1, 3, 1)), "no face"),
    ],
)
def test_an_unusual_picture_is_unsure(trained, tmp_path, image, reason):
    Image.fromarray(image).save(tmp_path / "odd.png")
    result = trained.predict(tmp_path / "odd.png")
    assert result.verdict == "unsure"
    assert reason in result.reason


def test_a_released_model_predicts_and_says_what_it_cannot_judge(trained, tmp_path):
    detector = Detector(ROOT / "tests/data/model_format_1")
    result = detector.predict(save(tmp_path / "a.png"))
    assert result.verdict == "unsure"
    assert "near the threshold" in result.reason
    assert "has no profile.json" in detector.notes[0]


def test_a_foreign_or_damaged_profile_is_not_believed(trained, tmp_path):
    file = shutil.copytree(MODEL, tmp_path / "model") / "profile.json"
    profile = read_json(file)
    write_json(file, profile | {"data": {}})
    assert "other data" in Detector(file.parent).notes[0]
    write_json(file, profile | {"aspect": None})
    with pytest.raises(UserError, match=r"profile\.json is damaged"):
        Detector(file.parent)


def test_a_heat_map_points_at_the_mark_and_overwrites_nothing(trained, tmp_path):
    inputs = [save(tmp_path / name, fake=True) for name in ("a.png", "b/a.png", "a.png.heat.png")]
    before = [Path(name).read_bytes() for name in inputs]
    maps = [result.heat_map for result in trained.predict_all(inputs, explain=tmp_path)]
    assert len({*maps, *inputs}) == 6
    assert [Path(name).read_bytes() for name in inputs] == before
    drawn = np.asarray(Image.open(maps[0])).astype(int)
    row, column = np.unravel_index((drawn[..., 0] - drawn[..., 2]).argmax(), (64, 64))
    assert 4 <= row < 20
    assert 44 <= column < 60


def test_a_video_gets_one_verdict_and_scores_over_time(trained, tmp_path):
    frames = [sample(1000, fake=number >= 200) for number in range(1000)]
    result = trained.predict(write_video(tmp_path / "clip.mp4", frames), explain=tmp_path)
    assert result.verdict == "fake"
    assert len(result.scores) == MAX_FRAMES
    assert all(moment.seconds == pytest.approx(moment.frame / 25) for moment in result.scores)
    assert all((at.fake_probability > 0.5) == (at.seconds >= 8) for at in result.scores)
    assert Image.open(result.heat_map).size == (64, 64)


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("closed.mp4", "libx264", {"g": "12"}),
        ("open.mkv", "libx264", {"x264-params": "keyint=12:open-gop=1:b-adapt=0:bframes=4"}),
        ("one_key.mp4", "libx264", {"g": "1000"}),
        ("open.mp4", "libx265", {"x265-params": "keyint=12:b-adapt=0:log-level=none"}),
        ("plain.avi", "mpeg4", {}),
    ],
)
def test_skipping_through_a_long_video_changes_no_frame(tmp_path, name, codec, options):
    path = write_video(tmp_path / name, moving_frames(260), codec, options=options)
    every = list(Video(path).frames(range(260)))
    for first in (*range(13), 59):
        numbers = range(first, 260, 100)
        frames = list(Excerpts(path).frames(numbers))
        assert np.array_equal(frames, [every[number] for number in numbers])


def test_one_image_loads_no_slow_library(trained):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "fakeface",
        "predict",
        MODEL,
        save("a.png"),
    ]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert done.stdout.splitlines()[1].startswith("real")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "cv2" in imported
    assert not imported & {"keras", "pandas", "scipy", "pydantic", "requests", "tqdm", "av"}
