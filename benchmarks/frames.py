"""Frame extraction

H.264 clips of 300 frames, one for each core, of which every tenth frame is kept. The usual OpenCV
loop reads every frame.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.timing import Row, interleaved
from fakeface.data.demo.drawing import draw_portrait, skin_colour
from fakeface.data.faces import MIN_SCORE, FaceDetector, yunet_file
from fakeface.data.source import Provenance, write_source
from fakeface.data.video.clips import Clip
from fakeface.data.video.extraction import Extraction, Sampling
from fakeface.data.video.pictures import crop_face
from fakeface.data.video.reading import UnreadableVideo, Video
from fakeface.errors import UserError

SIZES = {"360p": (640, 360), "720p": (1280, 720), "1080p": (1920, 1080)}
FOOTAGE_FRAMES = 60  # encoded once and repeated, because encoding takes far longer than decoding
REPEATS = 5  # 300 frames, as the shortest clips of FaceForensics++ have
CLIPS = min(cv2.getNumberOfCPUs(), 4)  # we decode one per core
EVERY = 10


def drawn_footage() -> list[np.ndarray]:
    random = np.random.default_rng(0)
    portrait = draw_portrait(random, skin_colour(random))
    scene = np.pad(portrait, ((90, 90), (240, 240), (0, 0)), "linear_ramp", end_values=128)
    scene = np.clip(scene + random.normal(0, 4, scene.shape), 0, 255).astype(np.uint8)
    sway = np.sin(np.linspace(0, 2 * np.pi, FOOTAGE_FRAMES))
    return [cv2.getRectSubPix(scene, (640, 360), (336 + 12 * step, 186)) for step in sway]


def write_clip(path: Path, footage: list[np.ndarray], size: tuple[int, int]) -> None:
    """H.264 at x264's default preset and quality, which FaceForensics++ calls c23."""
    once = path.with_stem("once")
    with av.open(once, "w") as container:
        stream = container.add_stream("libx264", 30, {"crf": "23"})
        stream.width, stream.height = size
        stream.thread_type = "FRAME"  # as the ffmpeg command does; slices cost more to decode
        for rgb in islice(cycle(footage), FOOTAGE_FRAMES):
            scaled = cv2.resize(rgb, size, interpolation=cv2.INTER_CUBIC).astype(np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(scaled, "rgb24")))
        container.mux(stream.encode())
    with av.open(path, "w") as container:
        for repeat in range(REPEATS):
            with av.open(once) as source:
                original = source.streams.video[0]
                if not repeat:
                    copy = container.add_stream_from_template(original)
                shift = repeat * (original.duration or 0)
                for packet in source.demux(original):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = copy
                        container.mux(packet)


def usual_loop(clips: list[Path], out: Path, suffix: str, crop: str = "") -> None:
    """`crop` is where faces are sought: in the `full` frame, or in a `shrunk` one as we do."""
    shrunk = FaceDetector() if crop else None
    full = cv2.FaceDetectorYN.create(str(yunet_file()), "", (320, 320), MIN_SCORE) if crop else None
    for clip in clips:
        capture, number = cv2.VideoCapture(str(clip)), -1
        while (frame := capture.read()[1]) is not None:
            number += 1
            if number % EVERY:
                continue
            if shrunk and full:
                if crop == "full":
                    full.setInputSize(frame.shape[1::-1])
                    rows = full.detect(frame)[1]
                    boxes = [] if rows is None else rows[:, :4].tolist()
                else:
                    boxes = [f.box for f in shrunk.detect(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))]
                if not boxes:
                    continue
                frame = cv2.resize(crop_face(frame, boxes[0], 0.3), (256, 256))
            cv2.imwrite(str(out / f"{number}{suffix}"), frame)


def ours(clips: list[Path], out: Path, crop_faces: bool) -> None:
    listed = [Clip(clip.name, "real", clip.name) for clip in clips]
    sampling = Sampling(every=EVERY, crop_faces=crop_faces)
    items = Extraction(clips[0].parent, listed, sampling, skip_unreadable=False).items()
    write_source(out / "source", items, Provenance())


def compare(title: str, clip: Path, crop: bool, note: str) -> Iterator[Row]:
    folder = clip.parent
    clips = [clip.with_stem(f"{title}-{crop}-{copy}") for copy in range(CLIPS)]
    for link in clips:
        link.symlink_to(clip)
    usual = partial(usual_loop, clips, folder)
    contenders: dict[str, Callable[[], object]] = (
        {
            "OpenCV loop, finding faces in the full frame": partial(usual, ".jpg", "full"),
            "OpenCV loop, finding faces as we do": partial(usual, ".jpg", "shrunk"),
        }
        if crop
        else {
            "OpenCV loop, saving PNG": partial(usual, ".png"),
            "OpenCV loop, saving JPEG": partial(usual, ".jpg"),
        }
    )
    times = interleaved(contenders | {"ours": partial(ours, clips, folder, crop)}, 2, warm_up=False)
    scale = 1000 / (Video(clip).length * CLIPS)
    for name in contenders:
        what = "face crops" if crop else "whole frames"
        yield Row(what, title, name, times[name] * scale, times["ours"] * scale, "ms a frame", note)


def rows(smoke: bool = False, footage: Path | None = None) -> Iterator[Row]:
    yunet_file()  # any download happens off the clock
    if footage:
        try:
            video = Video(footage)
            frames = list(video.frames(range(min(video.length, FOOTAGE_FRAMES))))
        except UnreadableVideo as error:
            raise UserError(f"{footage}: {error}") from error
    else:
        frames = drawn_footage()
    with tempfile.TemporaryDirectory() as scratch:
        for title, size in ({"180p": (320, 180)} if smoke else SIZES).items():
            clip = Path(scratch, f"{title}.mp4")
            write_clip(clip, frames, size)
            for crop in (False, True):
                yield from compare(title, clip, crop, "" if footage else "drawn footage")
