import pytest
from conftest import set_params

from fakeface import paths
from fakeface.data.mix import draw
from fakeface.data.source import Item, Provenance, Source, write_source
from fakeface.errors import UserError
from stages.mix import main


@pytest.fixture(autouse=True)
def sources(workspace):
    """Both use the same paths and group names. Group 0 has a far longer video than the rest."""
    photos = [Item(f"fake/0/{n}.jpg", "real", f"photo {n}".encode(), str(n)) for n in range(30)]
    frames = [
        Item(
            f"{label}/{group}/{n}.jpg",
            label,
            f"{label} {group} {n}".encode(),
            group=str(group),
            official_split="train",
            video=f"{label}/{group}",
            method="Deepfakes" if label == "fake" else "",
        )
        for label in ("real", "fake")
        for group in range(10)
        for n in range(4 if group else 64)
    ]
    write_source(paths.source("photos"), photos, Provenance(["demo"], {"lost": 1}))
    write_source(paths.source("clips"), frames, Provenance([], {"lost": 2, "faceless": 3}, 0.3))


def mixed(**changes):
    settings = {"real": "photos", "real_count": None, "fake": "clips", "fake_count": 20}
    set_params({"mix.both": settings | changes})
    main("both")
    return Source(paths.source("both"))


def test_a_mix_keeps_what_is_known_of_each_image():
    source = mixed()
    rows = source.manifest
    fakes = rows[rows["label"] == "fake"]
    assert len(rows) == 50
    assert rows["path"].is_unique
    assert (rows.groupby("group")["label"].nunique() == 1).all()
    assert fakes["group"].value_counts().tolist() == [2] * 10
    assert fakes["video"].nunique() == 10
    assert set(fakes["method"]) == {"Deepfakes"}
    assert set(rows["official_split"]) == set(rows.drop(fakes.index)["video"]) == {""}
    assert list(source.contents(["photos/fake/0/7.jpg"])) == [b"photo 7"]
    assert all(content.startswith(b"fake") for content in source.contents(fakes["path"]))
    assert source.provenance == Provenance(["demo"], {"lost": 3, "faceless": 3}, None)


def test_a_source_mixed_with_itself_keeps_a_video_and_its_fakes_together():
    source = mixed(real="clips")
    assert source.manifest["group"].nunique() == 10
    assert source.provenance == Source(paths.source("clips")).provenance


def test_a_draw_ignores_row_order_and_grows_by_adding():
    rows = Source(paths.source("clips")).manifest
    smaller = set()
    for count in (1, 7, 33, 150):
        drawn = draw(rows.sample(frac=1, random_state=count), count)
        assert drawn.equals(draw(rows, count))
        assert len(drawn) == count
        assert smaller < set(drawn["path"])
        smaller = set(drawn["path"])


def test_too_few_images_need_partial_data():
    with pytest.raises(UserError, match=r"real_count is 31, but 'photos' has 30"):
        mixed(real_count=31)
    set_params({"partial_data": True})
    assert mixed(real_count=30).provenance.marks == ["demo"]
    provenance = mixed(real_count=31).provenance
    assert provenance.marks == ["demo", "partial"]
    assert provenance.counts["missing_from_mix"] == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fake": "photos"}, "has no fake images"),
        ({"real": "fotos"}, "'fotos', which is not another source"),
        ({"fake_count": 0}, "fake_count is 0"),
    ],
)
def test_bad_settings_are_named(changes, message):
    with pytest.raises(UserError, match=message):
        mixed(**changes)
