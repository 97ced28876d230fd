import json

import pytest

from fakeface.data.video.celebdf_layout import TEST_LIST, read_celebdf
from fakeface.data.video.clips import Clip, videos_in
from fakeface.data.video.dfdc_layout import read_dfdc
from fakeface.data.video.ffpp_layout import read_ffpp
from fakeface.errors import UserError
from fakeface.files import write_json

YOUTUBE = "original_sequences/youtube/c23/videos/{}.mp4".format
ACTOR = "original_sequences/actors/c23/videos/{}.mp4".format
FAKE = "manipulated_sequences/{}/c23/videos/{}.mp4".format


def write_splits(folder, **pairs):
    for split in ("train", "val", "test"):
        write_json(folder / "splits" / f"{split}.json", pairs.get(split, []))


def test_listing_follows_links_and_skips_clutter(tmp_path):
    folder = tmp_path / "videos"
    for name in ("videos/a/x.MP4", "videos/a/._x.MP4", "videos/notes.txt", "elsewhere/y.webm"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (folder / "linked").symlink_to(tmp_path / "elsewhere")
    (folder / "a/loop").symlink_to(folder)
    (folder / "gone.mp4").symlink_to(tmp_path / "nowhere")
    assert videos_in(folder) == ["a/x.MP4", "gone.mp4", "linked/y.webm"]


def test_ffpp(tmp_path):
    write_splits(tmp_path, train=[["003", "000"]], test=[["001", "870"]])
    swap, actors = FAKE("Face2Face", "870_001"), FAKE("DeepFakeDetection", "01_02__a_b__YVGY8LOK")
    mask = "manipulated_sequences/Deepfakes/masks/videos/000_003.mp4"
    names = [*map(YOUTUBE, ("000", "003", "870")), ACTOR("01__a_b"), swap, actors, mask]
    assert set(read_ffpp(tmp_path, names)) == {
        Clip(YOUTUBE("000"), "real", "000", official_split="train"),
        Clip(YOUTUBE("003"), "real", "000", official_split="train"),
        Clip(YOUTUBE("870"), "real", "001", official_split="test"),
        Clip(swap, "fake", "001", "Face2Face", YOUTUBE("870"), "test"),
        Clip(ACTOR("01__a_b"), "real", "actor_01", official_split="train"),
        Clip(actors, "fake", "actor_01", "DeepFakeDetection", ACTOR("01__a_b"), "train"),
    }


def test_ffpp_groups_unlisted_videos_that_share_a_fake(tmp_path):
    write_splits(tmp_path)
    names = [*map(YOUTUBE, "abcd"), FAKE("X", "a_b"), FAKE("X", "c_b")]
    assert [clip.group for clip in read_ffpp(tmp_path, names)] == list("aaadaa")


def test_ffpp_without_lists_takes_the_official_ones(workspace, shared_data, monkeypatch):
    monkeypatch.setenv("FAKEFACE_DATA", str(shared_data))
    clips = read_ffpp(workspace, [YOUTUBE(f"{number:03d}") for number in range(1000)])
    sides = [side for _, side in {(clip.group, clip.official_split) for clip in clips}]
    assert [sides.count(side) for side in ("train", "val", "test")] == [360, 70, 70]


def test_ffpp_refuses_what_would_leak(tmp_path):
    write_splits(tmp_path, train=[["000", "003"]], test=[["003", "870"]])
    with pytest.raises(UserError, match="003 in both train and test"):
        read_ffpp(tmp_path, [YOUTUBE("000")])
    with pytest.raises(UserError, match="c23 and c40"):
        read_ffpp(tmp_path, [YOUTUBE("000"), FAKE("X", "000_003").replace("c23", "c40")])
    (tmp_path / "splits/val.json").write_text("[[0, 3]]")
    with pytest.raises(UserError, match=r"val\.json must hold pairs"):
        read_ffpp(tmp_path, [YOUTUBE("000")])


CELEBS = [
    "Celeb-real/id0_0007.mp4",
    "Celeb-real/id1_0007.mp4",
    "Celeb-synthesis/id0_id1_0007.mp4",
    "Celeb-synthesis/id1_id0_0007.mp4",
    "YouTube-real/00001.mp4",
]


@pytest.mark.parametrize(
    "listing",
    [
        "1 YouTube-real/00001.mp4\n0 Celeb-synthesis/id1_id0_0007.mp4\n",
        "\ufeff1\tyoutube-real\\00001.MP4 \r\n\r\n0 Celeb-synthesis\\id1_id0_0007.mp4",
    ],
)
def test_celebdf(tmp_path, listing):
    (tmp_path / TEST_LIST).write_bytes(listing.encode())
    assert set(read_celebdf(tmp_path, CELEBS)) == {
        Clip(CELEBS[0], "real", "id0_0007", official_split="train"),
        Clip(CELEBS[1], "real", "id1_0007", official_split="train"),
        Clip(CELEBS[2], "fake", "id0_0007", "Celeb-synthesis", CELEBS[0], "train"),
        Clip(CELEBS[3], "fake", "id1_0007", "Celeb-synthesis", CELEBS[1], "test"),
        Clip(CELEBS[4], "real", "00001", official_split="test"),
    }


def test_celebdf_needs_a_sound_test_list(tmp_path):
    with pytest.raises(UserError, match=f"{TEST_LIST} is missing"):
        read_celebdf(tmp_path, CELEBS)
    (tmp_path / TEST_LIST).write_text(f"1 {CELEBS[0]}\n1 {CELEBS[2]}\n")
    with pytest.raises(UserError, match=r"line 2.*1 is real"):
        read_celebdf(tmp_path, CELEBS)


def test_dfdc(tmp_path):
    write_json(
        tmp_path / "part_0/metadata.json",
        {
            "a.mp4": {"label": "FAKE", "split": "train", "original": "r.mp4"},
            "b.mp4": {"label": "FAKE", "original": "absent.mp4"},
            "c.mp4": {"label": "fake"},
        },
    )
    real = {"r.mp4": {"label": "REAL", "split": "train", "original": None}}
    (tmp_path / "metadata.json").write_text(json.dumps(real), encoding="utf-8-sig")
    names = ["part_0/a.mp4", "part_0/b.mp4", "part_0/c.MP4", "part_0/unlisted.mp4", "r.mp4"]
    assert set(read_dfdc(tmp_path, names)) == {
        Clip("part_0/a.mp4", "fake", "r", "DFDC", "r.mp4", "train"),
        Clip("part_0/b.mp4", "fake", "absent", "DFDC"),
        Clip("part_0/c.MP4", "fake", "c", "DFDC"),
        Clip("r.mp4", "real", "r", official_split="train"),
    }


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"a.mp4": {"label": "1"}}', '{"../a.mp4": {"label": "REAL"}}']
)
def test_dfdc_names_a_bad_metadata_file(tmp_path, text):
    (tmp_path / "metadata.json").write_text(text)
    with pytest.raises(UserError, match=r"metadata\.json"):
        read_dfdc(tmp_path, ["a.mp4"])
