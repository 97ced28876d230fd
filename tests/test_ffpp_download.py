import random
import shutil
import traceback
import zipfile

import cv2
import numpy as np
import pytest
from conftest import run_stage, set_params
from loopback import put, serving

from fakeface import download, paths
from fakeface.cache import user_cache
from fakeface.data.ffpp import gathering
from fakeface.data.ffpp.mp4 import check_mp4
from fakeface.data.ffpp.official import official_splits
from fakeface.data.ffpp.selection import select_pairs
from fakeface.errors import UserError
from fakeface.files import read_json
from stages.download_ffpp import main

OUT = paths.videos("ffpp")
PAIRS = [(f"{n:03}", f"{n + 500:03}") for n in range(500)]
SPLITS = {"train": PAIRS[:360], "val": PAIRS[360:430], "test": PAIRS[430:]}


def layout(pairs):
    """Official path: the mirror's path."""
    places = {}
    for a, b in [order for pair in pairs for order in (pair, pair[::-1])]:
        places[f"original_sequences/youtube/c23/videos/{a}.mp4"] = f"original/{a}.mp4"
        for method in ("Deepfakes", "FaceSwap"):
            name = f"{a}_{b}.mp4"
            places[f"manipulated_sequences/{method}/c23/videos/{name}"] = f"{method}/{name}"
    return places


PLACES = layout([PAIRS[0], PAIRS[360], PAIRS[430]])
FIRST, *OTHERS = PLACES


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "clip.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), 25, (256, 256))
    for frame in np.random.default_rng(0).integers(0, 256, (8, 256, 256, 3), np.uint8):
        writer.write(frame)
    writer.release()
    return path.read_bytes()


@pytest.fixture
def videos(clip):
    """A `free` box makes each file differ."""
    return {path: clip + (8 + len(path)).to_bytes(4) + b"free" + path.encode() for path in PLACES}


@pytest.fixture(autouse=True)
def server(workspace, monkeypatch, videos):
    set_params({"ffpp_download.methods": ["Deepfakes", "FaceSwap"], "ffpp_download.pairs": 3})
    monkeypatch.setattr(gathering, "official_splits", lambda: SPLITS)
    with serving(monkeypatch) as server:
        monkeypatch.setenv("FAKEFACE_FFPP_SERVER", f"{server.url}/secret/")
        server.files = {f"/secret/v3/{path}": content for path, content in videos.items()}
        yield server


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("FAKEFACE_DATA", str(tmp_path / "own"))
    monkeypatch.delenv("FAKEFACE_FFPP_SERVER")
    (tmp_path / "own").mkdir()
    return tmp_path / "own"


def linked():
    links = list(OUT.rglob("*.mp4"))
    assert all(link.is_symlink() for link in links)
    return {link.relative_to(OUT).as_posix(): link.read_bytes() for link in links}


def test_a_server_that_stalls_cuts_and_redirects(server, videos, clip, monkeypatch):
    monkeypatch.setattr(download, "STALL_SECONDS", 1)
    server.files["/elsewhere"] = videos[FIRST]
    moved = (302, {"Location": f"{server.url}/elsewhere"})
    faults = [moved, "stall", "hang", "cut", 503, b"<html>Busy</html>", clip[:-1]]
    for path, fault in zip(PLACES, faults, strict=False):
        server.faults[f"/secret/v3/{path}"] = [fault]
    main()
    assert linked() == videos
    assert read_json(OUT / "marks.json") == []
    assert read_json(OUT / "splits/val.json") == [["360", "860"]]

    shutil.rmtree(OUT)
    monkeypatch.delenv("FAKEFACE_FFPP_SERVER")
    main()
    assert linked() == videos


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (404, "404"),
        (500, "500"),
        (b"<html>secret</html>", "not an MP4"),
        (b"\0\0\1\0ftypisom", "cut short"),
        ((302, {"Location": "ftp://127.0.0.1/secret"}), "not valid"),
        ((302, {"Location": "http://[secret"}), "not valid"),
    ],
)
def test_a_failure_names_the_video_and_never_the_address(server, capsys, fault, message):
    server.faults[f"/secret/v3/{FIRST}"] = [fault] * 9
    with pytest.raises(UserError, match=f"{FIRST}.*{message}") as failure:
        main()
    assert not (user_cache() / "ffpp" / FIRST).exists()
    assert not OUT.exists()
    shown = "".join((*capsys.readouterr(), *traceback.format_exception(failure.value, limit=0)))
    shown += str(list(user_cache().rglob("*")))
    assert "secret" not in shown
    assert "127.0.0.1" not in shown


def test_partial_data_goes_on_after_a_404(server, monkeypatch):
    monkeypatch.setenv("FAKEFACE_FFPP_SERVER", f" {server.url}/secret/v3/\n")
    set_params({"partial_data": True})
    server.faults[f"/secret/v3/{FIRST}"] = [404]
    main()
    assert set(linked()) == set(OTHERS)
    assert read_json(OUT / "marks.json") == ["partial"]
    main()
    assert set(linked()) == set(PLACES)
    assert read_json(OUT / "marks.json") == []


@pytest.mark.parametrize(
    ("address", "message"), [("", "Fill in the form"), ("secret/v3", "starts with https://")]
)
def test_a_missing_or_malformed_address(address, message):
    done = run_stage("download_ffpp", FAKEFACE_FFPP_SERVER=address)
    assert done.returncode == 1
    assert message in done.stderr
    assert "secret" not in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("kind", ["official", "official in a folder", "mirror", "mirror as a zip"])
def test_a_copy_stands_in(own, videos, kind):
    mirror = {f"FaceForensics++_C23/{PLACES[path]}": video for path, video in videos.items()}
    match kind:
        case "official":
            put(own, videos)
        case "official in a folder":
            put(own / "my FF++", videos)
        case "mirror":
            put(own / "datasets/xdxd003/ff-c23", mirror)
        case "mirror as a zip":
            with zipfile.ZipFile(own / "ff-c23.zip", "w") as archive:
                for name, content in mirror.items():
                    archive.writestr(name, content)
    main()
    assert linked() == videos
    set_params({"ffpp_download.compression": "c40"})
    with pytest.raises(UserError, match="Found no c40 videos"):
        main()


def test_a_cut_video_in_a_copy_is_named_and_can_be_downloaded(own, server, videos, monkeypatch):
    put(own, videos | {FIRST: videos[FIRST][:5000]})
    with pytest.raises(UserError, match=f"(?s)1 of the 18.*{FIRST}.*partial_data"):
        main()
    monkeypatch.setenv("FAKEFACE_FFPP_SERVER", f"{server.url}/secret")
    main()
    assert linked() == videos
    assert len(server.log) == 1
    assert (own / FIRST).stat().st_size == 5000


def test_no_beginning_of_a_video_passes_as_whole(clip, tmp_path):
    path = tmp_path / "video.mp4"
    box_ends = [clip.index(b"mdat") - 4, clip.rindex(b"moov") - 4]
    for size in (0, *box_ends, *random.Random(0).sample(range(len(clip)), 50)):
        path.write_bytes(clip[:size])
        with pytest.raises(download.Damaged):
            check_mp4(path)


def test_every_subset_takes_whole_pairs_from_each_split():
    for count in range(3, 501):
        chosen = select_pairs(SPLITS, count)
        assert sum(map(len, chosen.values())) == count
        assert all(chosen[split] and set(chosen[split]) <= set(SPLITS[split]) for split in SPLITS)
    assert [len(pairs) for pairs in select_pairs(SPLITS, 50).values()] == [36, 7, 7]


def test_the_stage_with_the_official_splits(server, shared_data, monkeypatch):
    monkeypatch.setenv("FAKEFACE_DATA", str(shared_data))
    official = official_splits()
    assert [len(pairs) for pairs in official.values()] == [360, 70, 70]
    wanted = layout([pairs[0] for pairs in official.values()])
    clip = (shared_data / "videos/bottle-detection.mp4").read_bytes()
    server.files = {f"/secret/v3/{path}": clip for path in wanted}
    done = run_stage("download_ffpp")
    assert done.returncode == 0, done.stderr
    assert set(linked()) == set(wanted)
    assert "18/18" in done.stderr
    assert server.host not in done.stdout + done.stderr
