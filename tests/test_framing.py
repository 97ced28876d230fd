"""What a model sees of real photos and videos."""

import numpy as np
import pytest
from clips import write_video
from conftest import run_stage, set_params
from pictures import encode, make_source, shared_photos

from fakeface import paths
from fakeface.data import degradations
from fakeface.data.faces import FaceDetector
from fakeface.data.images import decode, resize
from fakeface.data.packed import Packed
from fakeface.data.packing import pack
from fakeface.data.preparation import Preparation
from fakeface.data.source import Item
from fakeface.data.video.pictures import face_pictures, whole_pictures
from fakeface.data.video.reading import Video
from fakeface.files import write_json
from fakeface.prediction.framing import Framer
from fakeface.prediction.heat import draw
from fakeface.prediction.profile import PROFILE, read_profile
from fakeface.prediction.profiling import measure_profile
from fakeface.prediction.sightings import Sightings
from fakeface.prediction.traits import differences
from fakeface.prediction.verdicts import judge, summarise
from fakeface.prediction.videos import in_video

SIZE = 128


@pytest.fixture(autouse=True)
def detector_at_hand(workspace, shared_data, monkeypatch):
    monkeypatch.setenv("FAKEFACE_DATA", str(shared_data))


@pytest.fixture(scope="module")
def portraits(shared_data):
    return shared_photos(shared_data / "140k-real-and-fake-faces/real_vs_fake/real-vs-fake/valid")


def framer_for(items, align=False, **provenance):
    """With the held-out files, and their packed images."""
    source, folder = make_source(items, **provenance), paths.packed("demo")
    table = source.manifest.assign(
        split=np.resize(["train", "train", "train", "val", "test"], len(items))
    )
    preparation = Preparation(size=SIZE, align=align)
    info = pack(folder, source, table, {"marks": [], "left_out": {}}, preparation, False)
    packed = Packed(folder)
    write_json(folder / PROFILE, measure_profile(packed, source))
    framer = Framer(info["preparation"], read_profile(folder, {"data": info}))
    return framer, list(map(decode, source.contents(packed.rows("val")["path"]))), packed


def on_canvas(shape, *placed):
    canvas = np.full((*shape, 3), 120, np.uint8)
    for image, left, top in placed:
        canvas[top : top + len(image), left : left + len(image)] = image
    return canvas


@pytest.mark.parametrize("align", [False, True])
def test_a_sets_own_images_are_prepared_as_in_training(portraits, align):
    framer, held_out, packed = framer_for(portraits[:: 4 if align else 1], align)
    views = [view for rgb in held_out for view in framer.views(rgb)]
    assert np.array_equal([view.pixels for view in views], packed.images("val"))
    odd = [view.doubts or differences(view.traits, framer.profile.limits) for view in views]
    assert sum(map(bool, odd)) <= 0.1 * len(views)


@pytest.mark.parametrize("align", [False, True])
def test_faces_in_other_pictures_are_framed_as_the_training_faces(portraits, align):
    framer, (one, other, *_), _ = framer_for(portraits[::8], align)
    alone = framer.views(one)[0].place
    for shape in ((400, 1000), (1000, 1000), (3000, 4000)):
        canvas = on_canvas(shape, (one, 700, 100))
        (view,) = framer.views(canvas)
        assert np.abs(view.place - alone - [(0, 0, 700), (0, 0, 100)]).max() < 40
        assert not view.doubts
    group = on_canvas((400, 1000), (one, 700, 100), (other, 50, 50), (resize(one, 60), 450, 9))
    left, right = sorted(framer.views(group), key=lambda view: view.face.box)

    heat = draw(group, {left: np.ones((8, 8), "f4"), right: -np.ones((8, 8), "f4")}).astype(int)
    assert list(np.sign((heat[..., 0] - heat[..., 2])[200, [180, 500, 830]])) == [1, 0, -1]

    seen = Sightings([{0: left}, {0: right}])
    for logit, verdict in ((-3, "real"), (0, "unsure"), (3, "fake")):
        logits = {left: -4, right: logit}
        result = summarise("", judge(seen, logits, {}), seen, logits)
        assert [face.verdict for face in result.faces] == ["real", result.verdict]
        assert result.verdict == verdict


def test_degraded_faces_and_pictures_without_one_are_noticed(portraits, shared_data):
    framer, held_out, _ = framer_for(portraits)
    for word, change in {
        "greyer": lambda rgb: rgb[..., [1, 1, 1]],
        "smaller": lambda rgb: resize(rgb, 40),
        "blurrier": lambda rgb: degradations.blur(rgb, 4),
        "more compressed": lambda rgb: degradations.jpeg(resize(rgb, 200), 8),
        "more like a drawing": lambda rgb: degradations.blur(rgb, 2) // 96 * 96,
    }.items():
        views = [framer.views(change(rgb))[0] for rgb in held_out[:10]]
        assert sum(word in differences(v.traits, framer.profile.limits) for v in views) >= 8, word
    scene = next(Video(shared_data / "videos/bottle-detection.mp4").frames([0]))
    assert framer.views(resize(scene, 256))[0].doubts == ("no face found",)


@pytest.mark.parametrize("margin", [0.3, None])
def test_a_videos_frames_are_prepared_as_in_training(shared_data, margin):
    path = shared_data / "videos/book.mkv"
    video = Video(path)
    numbers = range(0, video.length, 7)
    if margin:
        pictures, (track,) = face_pictures(video, numbers, FaceDetector(), margin, 160)
        stored = {number: pictures.read((number, box)) for number, box in track.items()}
    else:
        pictures = whole_pictures(video, numbers, video.width / video.height, 160)
        stored = {number: pictures.read(number) for number in numbers}
    items = [
        Item(f"clip/{number:06}.jpg", ("real", "fake")[number % 2], content, video="clip")
        for number, content in stored.items()
    ]
    framer, _, _ = framer_for(items, face_margin=margin)
    (person,) = in_video(path, framer).people
    expected = [resize(decode(content), SIZE) for content in stored.values()]
    assert np.array_equal([view.pixels for view in person.values()], expected)
    if margin:
        assert np.array_equal(framer.views(next(video.frames([0])))[0].pixels, expected[0])
        assert np.array_equal(framer.views(decode(stored[0]))[0].pixels, expected[0])


def test_each_person_in_a_video_is_followed(portraits, tmp_path):
    framer, (one, other, *_), _ = framer_for(portraits[::8])
    frames = [on_canvas((300, 700), (one, n, 20), (other, 400, n)) for n in range(31)]
    people = in_video(write_video(tmp_path / "two.mp4", frames), framer).people
    assert [list(person) for person in people] == [[0, 10, 20, 30]] * 2


def test_the_demos_profile_does_not_depend_on_the_detector(portraits, tmp_path):
    items = [Item(i.path, i.label, encode(resize(decode(i.content), 64))) for i in portraits[::5]]
    make_source(items, marks=["demo"])
    set_params({"dataset.demo.resize.size": 32})
    for stage in ("split", "resize", "profile"):
        assert not run_stage(stage, "demo").returncode
    with_detector = paths.profile("demo").read_bytes()
    (tmp_path / "face_detection_yunet_2023mar.onnx").touch()
    done = run_stage("profile", "demo", FAKEFACE_DATA=str(tmp_path))
    assert (done.returncode, done.stdout) == (0, "")
    assert paths.profile("demo").read_bytes() == with_detector
