"""`fakeface add` on real files, and the pipeline that follows it."""

import os
import re
import shutil
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from clips import write_video
from conftest import ROOT, set_params
from pictures import encode, picture
from PIL import Image
from test_pipeline import ran, sh

from fakeface import paths
from fakeface.cli.main import main
from fakeface.data.demo.videos import DemoVideos, write_demo_videos
from fakeface.data.own.editing import with_entry, with_list
from fakeface.data.own.listing import Place, fingerprint
from fakeface.data.source import Source
from fakeface.data.video.reading import Video
from fakeface.errors import UserError
from fakeface.files import read_json, read_table
from fakeface.params import read_yaml
from stages import import_folder as import_stage

AWKWARD = 'Zoé\'s "photos" [1]* $HOME ${epochs} #a'


@pytest.fixture
def add(workspace, capsys):
    def run(*arguments, fails=False):
        before = paths.PARAMS.read_bytes()
        status = main(["add", *map(str, arguments)])
        printed = "".join(capsys.readouterr())
        assert bool(status) == fails, printed
        assert not fails or paths.PARAMS.read_bytes() == before
        return printed

    return run


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def photo_folder(folder, form="{label}/{n}.jpg", count=10, first=0):
    names = [form.format(label=label, n=n) for label in ("real", "fake") for n in range(count)]
    return write(folder, {name: encode(picture(seed)) for seed, name in enumerate(names, first)})


def printed_counts(printed):
    rows = re.findall(r"^(train|val|test) +(\d+) +(\d+)", printed, re.MULTILINE)
    return {split: {"real": int(real), "fake": int(fake)} for split, real, fake in rows}


def added(name):
    return Source(paths.added_source(name))


def test_dvc_makes_what_add_printed_and_follows_the_files(workspace, tmp_path):
    for folder in ("fakeface", "stages"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("dvc.yaml", "data/dvc.yaml", ".gitignore", ".dvcignore", ".dvc/config"):
        write(workspace, {file: (ROOT / file).read_bytes()})
    folder = photo_folder(tmp_path / AWKWARD, "{label}/é [{n}].JPG")
    rows = [f"{file.relative_to(folder)};{file.parent.name}" for file in folder.glob("*/*")]
    sheet = tmp_path / "my labels.csv"
    sheet.write_text("\n".join(["path;label", *rows]))
    before = {file: file.stat().st_ctime_ns for file in folder.rglob("*")}

    def repro():
        printed = sh(workspace, "dvc", "repro", "resize@mine")
        return {name.removeprefix("data/dvc.yaml:") for name in ran(printed)}, printed

    sh(workspace, "git", "init")
    printed = sh(
        workspace, sys.executable, "-m", "fakeface", "add", "mine", folder, "--labels", sheet
    )
    assert "nothing has changed since" in repro()[1]
    assert read_json(paths.packed("mine") / "info.json")["counts"] == printed_counts(printed)
    assert repro()[0] == {"list_folder"}
    assert {file: file.stat().st_ctime_ns for file in folder.rglob("*")} == before

    sheet.write_text("\n".join(["path;label", *rows[1:]]))
    assert repro()[0] == {"list_folder", "import_folder", "split", "resize"}
    assert len(read_table(paths.split_table("mine"))) == 19


def test_the_listing_changes_with_any_file(workspace, tmp_path):
    folder = photo_folder(tmp_path / "photos", count=2)
    file, seen = folder / "real/0.jpg", []
    times = (file.stat().st_atime_ns, file.stat().st_mtime_ns)
    for change in (
        lambda: write(folder, {"real/new.jpg": b"new"}),
        lambda: (folder / "fake/0.jpg").unlink(),
        lambda: (folder / "fake/1.jpg").rename(folder / "real/2.jpg"),
        lambda: (file.write_bytes(file.read_bytes()[::-1]), os.utime(file, ns=times)),
        lambda: write(folder, {".DS_Store": b"changes nothing"}),
    ):
        seen.append(fingerprint(Place(path=folder)))
        change()
    assert len(set(seen)) == 5
    assert fingerprint(Place(path=folder)) == seen[-1]


def test_params_keep_their_text_and_adding_again_is_safe(add, tmp_path):
    before = paths.PARAMS.read_text().splitlines()
    add("one", photo_folder(tmp_path / "one"), "--group-by", "none")
    after = paths.PARAMS.read_text().splitlines()
    assert set(before) - set(after) == {"datasets: [demo, demo_video]", "folder: {}"}
    assert len(after) == len(before) + 2

    paths.PARAMS.write_text("\n".join(after).replace("size: 224", "size: 64"))
    edited = paths.PARAMS.read_bytes()
    add("one", tmp_path / "one")
    assert paths.PARAMS.read_bytes() == edited

    other = photo_folder(tmp_path / "two")
    assert "--replace" in add("one", other, fails=True)
    add("two", other)
    add("one", other, "--replace")
    params = read_yaml(paths.PARAMS)
    assert params["datasets"] == ["one", "two"]
    assert params["folder"]["one"] == {"path": str(other), "framed_for": ["photos"]}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_block_style_is_edited_in_place(newline):
    text = "\ufeffdatasets:\n- demo # a\n- hard\n# b\nfolder:\n    x:\n      path: '#' # c\n# d\n"
    text = with_list(text.replace("\n", newline), "datasets", ["hard", "y"])
    text = with_entry(with_entry(text, "folder", "y", {"path": "a: b"}), "folder", "x", {"a": "1"})
    assert text == (
        "\ufeffdatasets:\n# a\n- hard\n- y\n# b\nfolder:\n    x: {a: '1'} # c\n"
        "    y: {path: 'a: b'}\n# d\n"
    ).replace("\n", newline)


@pytest.mark.parametrize("name", ["hard", "Demo", "a b", "a.b", "../x", "$(x)", "1", "null"])
def test_a_name_must_be_free_and_plain(add, tmp_path, name):
    assert "name" in add(name, photo_folder(tmp_path / "photos"), fails=True)


def test_the_pipeline_itself_is_no_data_set(add, workspace):
    assert "overlaps" in add("mine", photo_folder(workspace), fails=True)


def test_every_kind_of_image_and_name(add, tmp_path):
    def image(seed, mode):
        return Image.fromarray(picture(seed)).convert(mode)

    files = {
        "real/grey.JPEG": encode(image(50, "L")),
        "real/really a png.jpg": encode(image(51, "RGBA"), "PNG"),
        "real/palette": encode(image(52, "P"), "PNG"),
        "real/line\nbreak.webp": encode(image(53, "RGB"), "WEBP"),
        "fake/cmyk.TIF": encode(image(54, "CMYK"), "TIFF"),
        "fake/deep.png": encode(picture(55)[..., 0].astype(np.uint16) * 257, "PNG"),
        os.fsdecode(b"fake/caf\xe9.bmp"): encode(image(56, "RGB"), "BMP"),
    }
    add("mine", write(photo_folder(tmp_path / "photos"), files))
    source = added("mine")
    assert len(source.manifest) == 27
    assert set(source.contents(source.manifest["path"])) >= set(files.values())


def test_unreadable_files_stop_it_or_are_counted(add, tmp_path):
    files = {
        "real/a.HEIC": b"\0\0\0\x18ftypheic\0\0\0\0",
        "real/b.jpg": b"\0\0\0\x18ftypavif\0\0\0\0",
        "fake/c.jpg": encode(picture(99))[:-200],
        "fake/d.mp4": b"",
    }
    folder = write(photo_folder(tmp_path / "photos"), files)
    printed = add("mine", folder, fails=True)
    for line in ("a.HEIC: HEIC is not", "b.jpg: AVIF is not", "c.jpg: damaged", "d.mp4: the file"):
        assert line in printed
    assert not paths.added_source("mine").exists()
    set_params({"skip_unreadable": True})
    assert "unreadable images: 3, unreadable videos: 1" in add("mine", folder)


def test_ready_made_splits_lose_what_leaks(add, tmp_path):
    folder = tmp_path / "photos"
    for seed, place in enumerate(["train/{label}/a", "train/{label}/b", "train/{label}/c"]):
        photo_folder(folder, place + "/{n}.jpg", 3, 10 * seed)
    photo_folder(folder, "test/{label}/c/{n}.jpg", 3, 50)
    photo_folder(folder, "train/{label}/copied.jpg", 1, 50)
    printed = add("mine", folder)
    assert "held-out split: train/fake/c/0.jpg" in printed
    assert "copies across splits: 8" in printed
    assert printed_counts(printed)["test"] == {"real": 3, "fake": 3}


def test_a_table_may_lie_apart_from_its_files(add, tmp_path):
    folder = photo_folder(tmp_path / "photos", "{label}{n}.jpg")
    rows = [f"../photos/{file.name},{int('real' in file.name)}" for file in folder.iterdir()]
    sheet = write(tmp_path, {"lists/a.csv": "\n".join(rows).encode()}) / "lists/a.csv"
    assert "--positive 0 or --positive 1" in add("mine", sheet, fails=True)
    add("mine", sheet, "--positive", "0")
    manifest = added("mine").manifest
    assert (manifest["label"] == manifest["path"].str[:4]).all()
    (folder / "real0.jpg").unlink()
    assert re.search(r"real0.jpg: in a.csv, line \d+", add("mine", sheet, fails=True))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("real/wide.jpg", r"squeezed .* real/wide.jpg is 2.00:1"), ("real/a.mp4", "and videos")],
)
def test_a_new_kind_of_file_stops_the_import(add, tmp_path, name, cause):
    folder = photo_folder(tmp_path / "photos")
    add("mine", folder)
    write(folder, {"real/square.jpg": encode(picture(98, side=80))})
    import_stage.main("mine")
    if name.endswith(".mp4"):
        write_video(folder / name, [picture(99)] * 3)
    else:
        write(folder, {name: encode(picture(99)[:32])})
    with pytest.raises(UserError, match=rf"{cause}.*fakeface add mine {folder}"):
        import_stage.main("mine")

    add("mine", folder, "--whole")
    import_stage.main("mine")
    assert len(Source(paths.source("mine")).manifest) == 22


def test_a_known_video_layout(add, tmp_path):
    write_demo_videos(tmp_path / "videos", DemoVideos(pairs=4))
    assert "the ffpp layout" in add("mine", tmp_path / "videos", "--whole")
    assert added("mine").provenance.marks == ["demo"]


@pytest.fixture
def footage(shared_data, workspace, monkeypatch):
    """Five people before one wall."""
    monkeypatch.setenv("FAKEFACE_DATA", str(shared_data))
    clips = (
        shared_data / f"videos/{name}.mkv" for name in ("again", "milk", "book", "eat", "want")
    )
    return [[frame.copy() for frame in Video(clip).frames(range(24), (320, 240))] for clip in clips]


def test_a_face_swap_joins_its_original_by_content(add, footage, tmp_path):
    face = np.s_[34:76, 144:178]
    for number, frames in enumerate(footage):
        write_video(tmp_path / f"clips/real/{number}.mp4", frames)
        for frame in frames:
            frame[face] = frame[face] // 2 + frame[face][:, ::-1] // 4 + (60, 30, 30)
        smaller = [cv2.resize(frame, (240, 180)) for frame in frames[3 * number :]]
        write_video(tmp_path / f"clips/fake/{'vwxyz'[number]}.mp4", smaller)
    assert "Groups, by content: 5 of" in add("mine", tmp_path / "clips")
    source = added("mine")
    group = source.manifest.groupby("video")["group"].first()
    assert all(group[f"real/{n}.mp4"] == group[f"fake/{'vwxyz'[n]}.mp4"] for n in range(5))
    assert source.provenance.face_margin == 0.3


def test_wide_photos_are_aligned_and_the_faceless_are_named(add, footage, tmp_path):
    files = {"real/wall.jpg": encode(footage[0][0][:, 220:])}
    for number, frames in enumerate(footage):
        files |= {f"real/{number}.jpg": encode(frames[0]), f"fake/{number}.jpg": encode(frames[9])}
    printed = add("mine", write(tmp_path / "photos", files))
    assert "no face is found: real/wall.jpg" in printed
    assert sum(counts["real"] for counts in printed_counts(printed).values()) == 5
    assert read_yaml(Path("params.yaml"))["dataset"]["mine"]["resize"]["align"]


def test_adding_again_frames_later_wide_photos_and_keeps_the_rest(add, footage, tmp_path):
    folder = tmp_path / "photos"
    for number, frames in enumerate(footage):
        real, fake = (encode(frames[at][:, 40:280]) for at in (0, 9))
        write(folder, {f"real/{number}.jpg": real, f"fake/{number}.jpg": fake})
    add("mine", folder)
    assert not read_yaml(paths.PARAMS)["dataset"]["mine"]["resize"]["align"]
    set_params({"dataset.mine.resize.size": 64})
    write(folder, {"real/wide.jpg": encode(footage[0][20])})
    assert "framed anew" in add("mine", folder)
    params = read_yaml(paths.PARAMS)
    assert params["dataset"]["mine"]["resize"] == {"size": 64, "align": True}
    assert params["folder"]["mine"] == {"path": str(folder)}
