import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from clips import difference, moving_frames, write_video

from fakeface.data.video.reading import UnreadableVideo, Video

FRAMES = moving_frames(45)


def read_all(path):
    video = Video(path)
    return list(video.frames(range(video.length)))


def shown_numbers(frames):
    return [np.argmin([difference(frame, known) for known in FRAMES]) for frame in frames]


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", {}),
        ("a.mp4", "libx264", {"x264-params": "open-gop=1:keyint=12"}),
        ("a.mp4", "libx265", {"x265-params": "log-level=none"}),
        ("a.mov", "libx264", {}),
        ("a.mkv", "libx264", {}),
        ("a.avi", "libx264", {}),
        ("a.avi", "mpeg4", {}),
        ("a.avi", "mpeg4", {"bf": "2"}),
        ("a.webm", "libvpx", {}),
        ("a.webm", "libvpx-vp9", {"deadline": "realtime"}),
    ],
)
def test_chosen_frames_are_exactly_those_of_a_full_decode(tmp_path, name, codec, options):
    path = write_video(tmp_path / name, FRAMES, codec, options=options)
    video, everything = Video(path), read_all(path)
    assert shown_numbers(everything) == list(range(45))
    random = np.random.default_rng(0)
    for count in (1, 4, 15):
        numbers = sorted(random.choice(45, count, replace=False))
        assert np.array_equal(list(video.frames(numbers)), [everything[n] for n in numbers])


@pytest.mark.parametrize("name", ["book.mkv", "bottle-detection.mp4"])
def test_real_clips_give_the_frames_that_opencv_gives(shared_data, name):
    path = shared_data / "videos" / name
    capture = cv2.VideoCapture(str(path))
    expected = [capture.read()[1] for _ in range(101)][::10]
    for ours, theirs in zip(Video(path).frames(range(0, 101, 10)), expected, strict=True):
        assert difference(ours, theirs[..., ::-1]) < 0.5


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_variable_frame_rate(tmp_path, name):
    times = np.cumsum(np.random.default_rng(0).choice([8, 33, 400], 45))
    video = Video(write_video(tmp_path / name, FRAMES, times=times))
    assert video.length == 45
    assert shown_numbers(video.frames(range(0, 45, 10))) == [0, 10, 20, 30, 40]


def test_frames_that_an_edit_list_hides_are_not_counted(tmp_path):
    video = Video(write_video(tmp_path / "a.mp4", FRAMES, times=(np.arange(45) - 5) * 40))
    assert video.length == 40
    assert shown_numbers(video.frames([0, 10, 39])) == [5, 15, 44]


@pytest.mark.parametrize("claimed", [0, 7, 9000])
def test_wrong_frame_count_in_the_header(tmp_path, claimed):
    path = write_video(tmp_path / "a.avi", FRAMES, "mpeg4")
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.index(b"avih") + 24, claimed)
    struct.pack_into("<I", content, content.index(b"strh") + 40, claimed)
    path.write_bytes(content)
    with av.open(path) as container:
        assert container.streams.video[0].frames == claimed
    assert shown_numbers(read_all(path)) == list(range(45))


def test_a_live_recording_declares_no_size(tmp_path):
    assert len(read_all(write_video(tmp_path / "a.webm", FRAMES, "libvpx", live="1"))) == 45


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotation_metadata(tmp_path, turns, mirrored):
    upright = FRAMES[0]
    stored = np.rot90(upright[:, ::-1] if mirrored else upright, -turns)
    path = write_video(
        tmp_path / "a.mov",
        [stored] * 3,
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored),
    )
    video = Video(path)
    assert (video.width, video.height) == (96, 64)
    assert difference(next(video.frames([0])), upright) < 10
    assert next(video.frames([0], (48, 32))).shape == (32, 48, 3)
    if not mirrored:
        assert difference(cv2.VideoCapture(str(path)).read()[1][..., ::-1], upright) < 10


def test_wide_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    assert read_all(write_video(tmp_path / "a.mp4", FRAMES, prepare=widen))[0].shape == (64, 192, 3)


@pytest.mark.parametrize(
    ("name", "codec", "muxing"),
    [
        ("a.mp4", "libx264", {}),
        ("a.mp4", "libx264", {"movflags": "faststart"}),
        ("a.mp4", "libx264", {"movflags": "frag_keyframe+empty_moov"}),
        ("a.mkv", "libx264", {}),
        ("a.avi", "mpeg4", {}),
        ("a.webm", "libvpx", {}),
    ],
)
def test_a_file_cut_anywhere_is_refused(tmp_path, name, codec, muxing):
    path = write_video(tmp_path / name, FRAMES, codec, **muxing)
    assert Video(path).length == 45
    content = path.read_bytes()
    for length in (0, 5, 40, *np.random.default_rng(0).integers(41, 0.9 * len(content), 20)):
        path.write_bytes(content[:length])
        with pytest.raises(UnreadableVideo):
            Video(path)


def test_damage_in_the_middle_is_refused(tmp_path):
    path = write_video(tmp_path / "a.mp4", FRAMES, options={"crf": "10"})
    content = bytearray(path.read_bytes())
    middle = len(content) // 2
    content[middle : middle + 600] = bytes(600)
    path.write_bytes(content)
    with pytest.raises(UnreadableVideo, match="damaged"):
        list(Video(path).frames(range(0, 45, 10)))


@pytest.mark.parametrize("text", ["<html>Not found</html>", "ffconcat version 1.0\nfile b.mp4\n"])
def test_text_named_like_a_video_is_refused(tmp_path, text):
    write_video(tmp_path / "b.mp4", FRAMES)
    (tmp_path / "a.mp4").write_text(text)
    with pytest.raises(UnreadableVideo, match="not MP4"):
        Video(tmp_path / "a.mp4")
