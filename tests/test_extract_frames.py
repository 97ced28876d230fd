import tracemalloc
from pathlib import Path

import cv2
import numpy as np
import pytest
from clips import difference, moving_frames, write_video
from conftest import run_stage, set_params

from fakeface.data.faces import FaceDetector
from fakeface.data.images import decode, open_image
from fakeface.data.source import Source
from fakeface.data.video.clips import Clip
from fakeface.data.video.extraction import Extraction, Sampling
from fakeface.data.video.folders import VideoFolder, extract_source
from fakeface.data.video.pictures import crop_face
from fakeface.data.video.reading import Video
from fakeface.data.video.tracking import extend_tracks, spread
from fakeface.errors import UserError
from fakeface.files import write_json

FOLDER, TARGET = Path("clips"), Path("data/sources/mine")


@pytest.fixture
def ffpp(workspace):
    for split in ("train", "val", "test"):
        write_json(FOLDER / "splits" / f"{split}.json", [["000", "001"]] * (split == "test"))


def real(name):
    return FOLDER / f"original_sequences/youtube/c23/videos/{name}.mp4"


def fake(method, name="000_001"):
    return FOLDER / f"manipulated_sequences/{method}/c23/videos/{name}.mp4"


def extract(skip_unreadable=False, **changes):
    settings = {"layout": "ffpp", "folder": FOLDER, "crop_faces": False} | changes
    extract_source(VideoFolder(**settings), TARGET, skip_unreadable)
    return Source(TARGET)


def paths_of(source, video):
    return source.manifest["path"][source.manifest["video"] == str(video.relative_to(FOLDER))]


def numbers_of(source, video):
    return [int(Path(path).stem) for path in paths_of(source, video)]


def pictures_of(source, video):
    return np.array([decode(content) for content in source.contents(paths_of(source, video))])


def test_the_stage_writes_the_same_bytes_again(ffpp):
    write_video(real("000"), moving_frames(25))
    write_video(fake("Deepfakes"), moving_frames(25))
    write_json(FOLDER / "marks.json", ["partial"])
    set_params({"video.mine": {"layout": "ffpp", "folder": "clips", "crop_faces": False}})
    result = run_stage("extract_frames", "mine")
    assert "3 real and 3 fake frames from 2 videos" in result.stdout, result.stderr
    first = {path: path.read_bytes() for path in TARGET.iterdir()}
    source = extract()
    assert first == {path: path.read_bytes() for path in TARGET.iterdir()}
    assert source.provenance.marks == ["partial"]
    assert set(source.manifest["group"]) == {"000"}
    assert set(source.manifest["official_split"]) == {"test"}


def test_a_shorter_narrower_fake_looks_like_its_original(ffpp):
    frames = moving_frames(55, width=160)
    write_video(real("000"), frames, options={"crf": "10"})
    write_video(
        fake("Face2Face"), [frame[:, 16:-16] for frame in frames[:35]], options={"crf": "10"}
    )
    source = extract(size=64)
    assert (
        numbers_of(source, real("000")) == numbers_of(source, fake("Face2Face")) == [0, 10, 20, 30]
    )
    assert source.provenance.counts == {"frames_past_shortest_version": 2}
    assert difference(pictures_of(source, real("000")), pictures_of(source, fake("Face2Face"))) < 5
    headers = [open_image(content) for content in source.contents(source.manifest["path"])]
    assert len({(image.size, str(image.quantization), str(image.info)) for image in headers}) == 1


def test_the_cap_is_spread_over_the_clip(ffpp):
    write_video(real("000"), moving_frames(120))
    assert numbers_of(extract(max_frames=3), real("000")) == [20, 60, 100]
    for length in range(1, 40):
        for count in range(1, 40):
            assert len(set(spread(range(length), count))) == min(length, count)


def test_every_broken_video_is_named_or_counted(ffpp):
    write_video(real("000"), moving_frames(25))
    real("001").write_bytes(real("000").read_bytes()[:900])
    real("002").touch()
    real("003").symlink_to("nowhere.mp4")
    write_video(FOLDER / "holiday.mov", moving_frames(2))
    with pytest.raises(UserError, match=r"(?s)001\.mp4.*002\.mp4.*003\.mp4.*skip_unreadable"):
        extract()
    assert not (TARGET / "images.zip").exists()
    source = extract(skip_unreadable=True)
    assert source.provenance.counts == {"unreadable_videos": 3, "videos_outside_layout": 1}
    assert len(source.manifest) == 3


def test_the_names_of_videos_that_are_left_out_stay_text(ffpp, capsys):
    write_video(real("000"), moving_frames(5))
    real("\udce9\x1b[2J").touch()
    (FOLDER / "\udce9\x1b[2J.mp4").touch()
    extract(skip_unreadable=True)
    assert capsys.readouterr().out.count(r"\udce9\x1b[2J.mp4") == 2


def test_a_listed_video_that_is_absent_is_named(workspace):
    write_video(FOLDER / "a.mp4", moving_frames(5))
    write_json(FOLDER / "metadata.json", {"a.mp4": {"label": "REAL"}, "b.mp4": {"label": "FAKE"}})
    with pytest.raises(UserError, match=r"b\.mp4: No such file"):
        extract(layout="dfdc")


@pytest.mark.parametrize("layout", ["ffpp", "celebdf", "dfdc"])
def test_a_wrong_folder_names_the_setting(workspace, layout):
    with pytest.raises(UserError, match=r"video\.mine\.folder"):
        extract(layout=layout)
    write_video(FOLDER / "a.mp4", moving_frames(2))
    with pytest.raises(UserError, match=f"no videos in the {layout} layout"):
        extract(layout=layout)


def test_memory_does_not_grow_with_the_length(tmp_path):
    def peak(count):
        write_video(tmp_path / "a.mp4", moving_frames(count))
        clips, sampling = [Clip("a.mp4", "real", "a")], Sampling(every=1, crop_faces=False)
        tracemalloc.start()
        written = sum(len(i.content) for i in Extraction(tmp_path, clips, sampling, False).items())
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return np.array([written, most])

    more_written, more_held = peak(900) - peak(300)
    assert more_held < more_written / 10


def test_tracks_keep_to_their_person_whatever_the_order_of_detections():
    random, tracks = np.random.default_rng(0), []
    for number in range(30):
        boxes = [(10.0 * number, 0, 50, 50), (300 - 10.0 * number, 80, 50, 50)]
        extend_tracks(tracks, number, [boxes[i] for i in random.permutation(2)][: 1 + number % 3])
    assert sorted(len({box[1] for box in track.values()}) for track in tracks) == [1, 1]


def test_a_crop_at_the_edge_stays_square_and_unpadded():
    frame = np.full((100, 200, 3), 9, np.uint8)
    for box, side in [((-20, -20, 40, 50), 65), ((180, 80, 40, 50), 65), ((0, 0, 150, 150), 100)]:
        assert np.array_equal(crop_face(frame, box, 0.3), np.full((side, side, 3), 9))


class TestOnRealClips:
    NUMBERS = range(0, 40, 4)

    @pytest.fixture(autouse=True)
    def footage(self, ffpp, shared_data, monkeypatch):
        monkeypatch.setenv("FAKEFACE_DATA", str(shared_data))
        self.detector = FaceDetector()
        self.left, self.right, self.nobody = (
            [
                frame[:320, 160:480]
                for frame in Video(shared_data / "videos" / name).frames(self.NUMBERS)
            ]
            for name in ("book.mkv", "bird.mkv", "bottle-detection.mp4")
        )

    def forged(self, frames):
        """Each face is replaced by its mirror image."""
        for frame in frames:
            x, y, width, height = map(round, self.detector.detect(frame)[0].box)
            frame = frame.copy()
            face = frame[y + height // 4 : y + height, x + 4 : x + width - 4]
            face[:] = cv2.blur(face[:, ::-1], (3, 3))
            yield frame

    def write_pair(self, path, left, right, columns=slice(None), scale=1):
        frames = [np.hstack(pair)[:, columns] for pair in zip(left, right, strict=True)]
        write_video(path, [cv2.resize(frame, None, fx=scale, fy=scale) for frame in frames])

    def test_landmarks_lie_in_the_box_at_any_size(self):
        frame = self.left[0]
        small, large = (self.detector.detect(cv2.resize(frame, None, fx=k, fy=k)) for k in (1, 6))
        assert np.allclose(np.divide(large[0].box, 6), small[0].box, atol=4)
        offsets = (large[0].landmarks - large[0].box[:2]) / large[0].box[2:]
        assert ((offsets > 0) & (offsets < 1)).all()
        assert self.detector.detect(frame[:1, :3]) == []

    def test_frames_and_clips_without_a_face_are_counted(self):
        write_video(real("000"), self.left[:4] + self.nobody[:3] + self.left[7:])
        write_video(real("001"), self.nobody)
        source = extract(crop_faces=True, every=1)
        assert numbers_of(source, real("000")) == [0, 1, 2, 3, 7, 8, 9]
        assert source.provenance.counts == {"frames_without_face": 13, "videos_without_face": 1}
        assert source.provenance.face_margin == 0.3
        for picture in pictures_of(source, real("000")):
            assert 0.6 < self.detector.detect(picture)[0].box[3] / 256 < 0.95

    @pytest.mark.parametrize("side", [0, 1])
    def test_the_forged_person_is_taken_from_fakes_and_original(self, side):
        people = [self.left, self.right]
        self.write_pair(real("000"), *people)
        write_video(real("100"), people[side])
        write_video(real("101"), people[1 - side])
        people[side] = list(self.forged(people[side]))
        self.write_pair(fake("Same"), *people)
        self.write_pair(fake("Narrower"), *people, columns=slice(10, -12))
        self.write_pair(fake("Larger"), *people, scale=1.5)
        source = extract(crop_faces=True, every=3)
        target, bystander = (pictures_of(source, real(name)) for name in ("100", "101"))
        for video in (real("000"), fake("Same"), fake("Narrower"), fake("Larger")):
            crops = pictures_of(source, video)
            assert difference(crops, target) < 0.7 * difference(crops, bystander)

    def test_a_fake_whose_face_cannot_be_told_is_left_out(self, capsys):
        self.write_pair(real("000"), self.left, self.right)
        self.write_pair(fake("Neither"), self.left, self.right, columns=slice(6, -2))
        self.write_pair(real("002"), self.left, self.left)
        self.write_pair(fake("Both", "002_003"), self.forged(self.left), self.forged(self.left))
        self.write_pair(fake("Orphan", "001_000"), self.forged(self.left), self.right)
        source = extract(crop_faces=True, every=3)
        assert set(source.manifest["label"]) == {"real"}
        assert source.provenance.counts == {"videos_with_unclear_face": 3}
        assert str(fake("Both", "002_003")) in capsys.readouterr().out
