import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import set_params
from pictures import encode, make_source, photos, picture, shared_photos
from PIL import Image

from fakeface import paths
from fakeface.data.images import decode, resize
from fakeface.data.packed import Packed
from fakeface.data.preparation import Preparation, prepare
from fakeface.data.source import SPLITS, Item
from fakeface.errors import UserError
from stages import resize as resize_stage
from stages import split as split_stage

pytestmark = pytest.mark.usefixtures("workspace")
BROKEN = [Item("cut.jpg", "real", encode(picture(99))[:700]), Item("empty.png", "fake", b"")]


def pack(items, **provenance):
    make_source(items, **provenance)
    split_stage.main("demo")
    resize_stage.main("demo")
    return Packed(paths.packed("demo"))


def test_each_row_holds_its_own_image_and_a_rerun_gives_the_same_bytes():
    items = {item.path: item for item in photos(40, 30)}
    packed = pack(items.values(), marks=["demo"], face_margin=0.3)
    for split in SPLITS:
        rows = [items[path] for path in packed.rows(split)["path"]]
        expected = [resize(decode(item.content), 96) for item in rows]
        np.testing.assert_array_equal(packed.images(split), expected)
        assert packed.labels(split).tolist() == [item.label == "fake" for item in rows]
    assert packed.info["marks"] == ["demo"]
    assert packed.info["preparation"] == {"size": 96, "align": False, "face_margin": 0.3}
    before = {path: path.read_bytes() for path in paths.packed("demo").iterdir()}
    resize_stage.main("demo")
    assert {path: path.read_bytes() for path in paths.packed("demo").iterdir()} == before


def test_the_fingerprint_follows_the_test_images_not_their_size():
    first = pack(photos(20, 20)).info["test_fingerprint"]
    set_params({"dataset.demo.resize.size": 32})
    assert pack(photos(20, 20)).info["test_fingerprint"] == first
    set_params({"split_seed": 1})
    assert pack(photos(20, 20)).info["test_fingerprint"] != first


def test_unreadable_images_are_all_named_and_nothing_is_written():
    with pytest.raises(UserError, match=r"(?s)cut\.jpg: damaged.*empty\.png.*skip_unreadable"):
        pack(photos(20, 20) + BROKEN)
    assert not list(paths.packed("demo").iterdir())


def test_skipped_images_are_counted():
    set_params({"skip_unreadable": True})
    packed = pack(photos(20, 20) + BROKEN, counts={"unreadable_videos": 1})
    assert packed.info["left_out"] == {"unreadable_videos": 1, "unreadable_images": 2}
    assert sum(len(packed.images(split)) for split in SPLITS) == 40
    assert all(len(packed.images(split)) == len(packed.rows(split)) for split in SPLITS)


def test_a_class_that_skipping_empties_is_an_error():
    set_params({"skip_unreadable": True})
    with pytest.raises(UserError, match="no fake images in train"):
        pack(photos(10, 0) + [Item(f"{n}.jpg", "fake", bytes([n])) for n in range(10)])


def test_a_full_disk_is_noticed_first(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=100_000))
    with pytest.raises(UserError, match=r"resize\.size"):
        pack(photos(10, 10))


def test_aligning_undoes_the_framing_and_counts_images_without_a_face(shared_data, monkeypatch):
    monkeypatch.setenv("FAKEFACE_DATA", str(shared_data))
    portraits = shared_photos(shared_data / "140k-real-and-fake-faces")[::60]
    aligned = Preparation(size=32, align=True)
    likeness = []
    for item in portraits[:8]:
        image = decode(item.content)
        moved = np.pad(Image.fromarray(image).rotate(8), ((10, 60), (150, 0), (0, 0)))
        pair = [prepare(one, aligned).ravel() for one in (image, moved)]
        likeness.append(np.corrcoef(pair)[0, 1])
    assert np.median(likeness) > 0.85

    set_params({"dataset.demo.resize.align": True})
    blank = Item("wall.jpg", "real", encode(np.full((200, 200), 128, np.uint8)))
    assert pack([*portraits, blank]).info["left_out"] == {"images_without_face": 1}
