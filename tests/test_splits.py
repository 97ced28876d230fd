from dataclasses import replace

import numpy as np
import pytest
from conftest import run_stage, set_params
from pictures import clip, encode, make_source, photos, picture, shared_photos

from fakeface import paths
from fakeface.data.source import Item
from fakeface.data.splits import SplitSettings, split_source
from fakeface.errors import UserError
from fakeface.files import read_json

pytestmark = pytest.mark.usefixtures("workspace")


def split(items, seed=0, marks=(), scheme="70/10/20", **settings):
    source = make_source(items, marks=list(marks))
    return split_source("demo", source, SplitSettings(scheme=scheme, **settings), seed)


def counts(summary):
    return [(n["real"], n["fake"]) for n in summary["counts"].values()]


def places(table, by="path"):
    return set(zip(table[by], table["split"], strict=True))


def videos(count, methods="abc", frames=12, official=lambda number: ""):
    seeds = iter(range(10**6))
    return [
        row
        for number in range(count)
        for method in ("", *methods)
        for row in clip(
            f"{method or 'real'}{number}",
            "fake" if method else "real",
            [picture(next(seeds), 32) for _ in range(frames)],
            group=str(number),
            method=method,
            official_split=official(number),
        )
    ]


def official_photos():
    return [
        *photos(30, 30, official_split="train"),
        *photos(8, 8, 100, official_split="val"),
        *photos(12, 12, 200, official_split="test"),
    ]


def test_the_papers_counts_hold_even_with_duplicates():
    items = photos(559, 690)
    items += [replace(item, path=f"copy/{item.path}") for item in items[:30] + items[-10:]]
    table, summary = split(items)
    assert counts(summary) == [(412, 490), (59, 70), (118, 140)]
    assert table.groupby("sha256")["split"].nunique().max() == 1


def test_the_hard_set_gives_the_papers_counts(shared_data):
    table, summary = split(shared_photos(shared_data / "hardfakevsrealfaces"))
    assert counts(summary) == [(412, 490), (59, 70), (118, 140)]
    assert table["group"].is_unique


def test_80_20_takes_validation_from_the_training_side():
    items = photos(100, 200)
    assert counts(split(items, scheme="80/20")[1]) == [(72, 144), (8, 16), (20, 40)]
    assert counts(split(items, scheme="80/20", balance=True)[1]) == [(72, 72), (8, 8), (20, 20)]


def test_only_the_seed_and_the_content_decide():
    items = photos(60, 60)
    renamed = [replace(item, path=f"{999 - n}.jpg") for n, item in enumerate(items)]
    first = places(split(items)[0], "sha256")
    assert places(split(renamed[::-1])[0], "sha256") == first
    assert len(places(split(items, seed=1)[0], "sha256") - first) > 30


@pytest.mark.parametrize("balance", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_adding_a_file_moves_almost_no_other(seed, balance):
    items = photos(94, 130)
    before = places(split(items, seed, balance=balance)[0])
    after = places(split(items + photos(1, 0, 1000 + seed), seed, balance=balance)[0])
    assert len(before - after) <= 4


@pytest.mark.parametrize("seed", range(5))
def test_uneven_groups_stay_whole_and_near_the_shares(seed):
    random = np.random.default_rng(seed)
    items = [replace(item, group=f"g{random.zipf(1.1) % 70}") for item in photos(150, 150)]
    table, _ = split(items, seed)
    assert len(table) == 300
    assert table.groupby("group")["split"].nunique().max() == 1
    shares = table["split"].value_counts(normalize=True)[["train", "val", "test"]]
    assert shares.tolist() == pytest.approx([0.7, 0.1, 0.2], abs=0.04)


def test_three_videos_fill_three_splits_and_two_are_an_error():
    assert counts(split(videos(3, "a"), scheme="80/20")[1]) == [(12, 12)] * 3
    with pytest.raises(UserError, match=r"no real images in val.*2 groups"):
        split(videos(2, "a"))


def test_one_class_is_an_error():
    with pytest.raises(UserError, match="no fake images in train"):
        split(photos(20, 0))


def test_balancing_thins_every_clip_evenly():
    table, summary = split(videos(10), balance=True)
    assert counts(summary) == [(84, 84), (12, 12), (24, 24)]
    fakes = table[table["label"] == "fake"]
    assert fakes["video"].value_counts().tolist() == [4] * 30
    numbers = fakes["path"].str[-8:-4].astype(int)
    assert numbers.groupby(fakes["video"]).diff().between(2, 5).sum() == 3 * 30


@pytest.mark.parametrize("scheme", ["80/20", "official"])
def test_frames_leak_only_when_asked_and_then_it_is_marked(scheme):
    items = videos(10, "a", official=lambda number: "test" if number < 2 else "")
    table, summary = split(items, scheme=scheme)
    assert (table.groupby("group")["split"].nunique().max(), summary["marks"]) == (1, [])
    table, summary = split(items, scheme=scheme, leak_frames=True)
    assert table.groupby("group")["split"].nunique().min() > 1
    assert summary["marks"] == ["leaky_split"]
    assert counts(summary) == [(86, 86), (10, 10), (24, 24)]


def test_a_training_copy_of_an_official_test_image_is_removed():
    copy = Item("copy.jpg", "real", encode(picture(200)[:, ::-1]), official_split="train")
    _, summary = split([*official_photos(), copy], scheme="official")
    assert counts(summary) == [(30, 30), (8, 8), (12, 12)]
    assert summary["left_out"] == {"copies_across_splits": 1}
    assert summary["duplicates"]["removed"] == ["copy.jpg"]


def test_a_larger_test_draw_keeps_training_and_validation():
    def draw(test, marks=()):
        per_class = {"train": 20, "val": 4, "test": test}
        return split(official_photos(), marks=marks, scheme="official", per_class=per_class)

    assert counts(draw(5)[1]) == [(20, 20), (4, 4), (5, 5)]
    assert places(draw(5)[0]) < places(draw(10)[0])
    with pytest.raises(UserError, match=r"per_class\.test is 13.*only 12"):
        draw(13)
    assert counts(draw(13, ["partial"])[1])[2] == (12, 12)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"scheme": "official"}, "no test split of its own"), ({"leak_frames": True}, "no video")],
)
def test_a_setting_that_does_not_suit_the_source(settings, message):
    with pytest.raises(UserError, match=message):
        split(photos(10, 10), **settings)


def test_the_stage_passes_over_a_broken_image_and_names_a_wrong_scheme():
    make_source([*photos(9, 10), Item("broken.jpg", "real", b"?")], counts={"unreadable_videos": 2})
    assert "train 7 + 7, val 1 + 1, test 2 + 2" in run_stage("split", "demo").stdout
    assert read_json(paths.split_summary("demo"))["left_out"] == {"unreadable_videos": 2}
    set_params({"dataset.demo.split.scheme": "60/40"})
    assert "'70/10/20', '80/20' or 'official'" in run_stage("split", "demo").stderr
