import numpy as np
import pytest
from pictures import clip, encode, make_source, photos, picture, shared_photos

from fakeface.data.duplicates import copies_between, group_copies
from fakeface.data.images import decode, resize
from fakeface.data.similarity import same_picture
from fakeface.data.source import Item

pytestmark = pytest.mark.usefixtures("workspace")


def groups_of(items):
    source = make_source(items)
    groups, summary = group_copies(source)
    return dict(zip(source.manifest["path"], groups, strict=True)), summary


def visit(person, frames=6):
    """One room, in which a small figure moves after four frames without it."""
    shots = [picture(999, 128) for _ in range(4 + frames)]
    for step, shot in enumerate(shots[4:]):
        shot[50:74, 10 * step : 10 * step + 24] = picture(person, 24) // 2 + 127 * (person % 2)
        shot[80:96, 4 * person : 4 * person + 16] = 0
    return shots


def test_copies_share_a_group_and_others_do_not():
    copies = {
        "same": encode(picture(0)),
        "small": encode(resize(picture(0), 49), quality=90),
        "rough": encode(picture(0), quality=40),
        "mirrored": encode(picture(0)[:, ::-1], "PNG"),
    }
    items = photos(200, 200) + [Item(name, "real", content) for name, content in copies.items()]
    groups, summary = groups_of(items)
    assert len(set(groups.values())) == 400
    assert summary["copies"] == [sorted([*copies, "real/0.jpg"])]
    assert (summary["identical"], summary["near"], summary["opposite_labels"]) == (1, 3, [])


def test_blank_and_unreadable_images_resemble_nothing():
    blanks = [encode(np.full((64, 64), level, np.uint8)) for level in (0, 250, 255)]
    items = [Item(str(n), "real", content) for n, content in enumerate([*blanks, b"a", b"b"])]
    assert len(set(groups_of(items)[0].values())) == 5


def test_a_shared_room_does_not_join_clips_but_a_copy_does():
    items = [row for n in range(8) for row in clip(f"v{n}", "real", visit(n), group=f"v{n}")]
    items += clip("copy", "real", [resize(shot, 96) for shot in visit(3)], group="copy")
    items += clip("empty", "real", visit(0, frames=0), group="empty")
    groups, _ = groups_of(items)
    assert len({groups[f"v{n}/0000.jpg"] for n in range(8)}) == 8
    assert groups["copy/0000.jpg"] == groups["v3/0009.jpg"]


def test_copies_are_found_among_many_images_and_many_alike():
    random = np.random.default_rng(0)
    thumbnails = random.integers(0, 250, (8000, 32, 32), np.uint8)
    thumbnails[4000:] = thumbnails[4000] + random.integers(0, 3, (4000, 32, 32), np.uint8)
    thumbnails[:500] = thumbnails[500:1000, :, ::-1] + random.integers(0, 6, (500, 32, 32))
    pictures = same_picture(thumbnails, np.arange(8000), np.arange(8000))
    assert (pictures[:500] == pictures[500:1000]).all()
    assert len(set(pictures)) == 3501


def test_copies_between_two_sources():
    a = make_source(photos(3, 3), "a")
    contents = [encode(picture(0)), encode(picture(1)[:, ::-1]), encode(picture(5)), b"broken"]
    b = make_source([Item(str(n), "real", content) for n, content in enumerate(contents)], "b")
    seen = copies_between(a, ["real/0.jpg", "real/1.jpg"], b, ["3", "2", "1", "0"])
    assert seen.tolist() == [False, False, True, True]


def test_real_portraits_stay_apart_and_their_copies_are_found(shared_data):
    originals = shared_photos(shared_data / "140k-real-and-fake-faces")
    copies = [
        Item(f"copy/{item.path}", item.label, encode(shrunk[:, ::-1], quality=50))
        for n, item in enumerate(originals[::20])
        for shrunk in [resize(decode(item.content), 90 + n)]
    ]
    groups, _ = groups_of(originals + copies)
    assert len(set(groups.values())) == len(originals)
    assert all(groups[copy.path] == groups[copy.path.removeprefix("copy/")] for copy in copies)
