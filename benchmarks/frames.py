"""Times frame extraction beside the usual read-every-frame OpenCV loop.

python -m benchmarks.frames [VIDEO ...]
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks import timing
from fakeface.data.demo.drawing import draw_portrait, skin_colour
from fakeface.data.faces import MIN_SCORE, FaceDetector, yunet_file
from fakeface.data.source import Provenance, write_source
from fakeface.data.video.clips import Clip
from fakeface.data.video.extraction import Extraction, Sampling
from fakeface.data.video.pictures import crop_face
from fakeface.data.video.reading import UnreadableVideo, Video
from fakeface.errors import UserError

SIZES = {"720p": (1280, 720), "1080p": (1920, 1080)}
FOOTAGE_FRAMES = 60  # encoded once and repeated, because encoding takes far longer than decoding
REPEATS = 5  # 300 frames, as the shortest clips of FaceForensics++ have
ROUNDS = 2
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


def best_seconds(runs: dict[str, Callable[[], None]]) -> dict[str, float]:
    """Interleaved, so that a busy moment slows every side."""
    rounds = [{name: timing.seconds(work) for name, work in runs.items()} for _ in range(ROUNDS)]
    return {name: min(times[name] for times in rounds) for name in runs}


def print_rows(title: str, clip: Path, folder: Path, crop_faces: bool) -> None:
    clips = [folder / f"{title}-{copy}{clip.suffix}" for copy in range(CLIPS)]
    for link in clips:
        link.symlink_to(clip.absolute())
    frames = Video(clip).length * len(clips)
    usual = partial(usual_loop, clips, folder)
    comparisons: dict[bool, dict[str, Callable[[], None]]] = {
        False: {"saves PNG": partial(usual, ".png"), "saves JPEG": partial(usual, ".jpg")},
        True: {
            "crops, detecting in the full frame": partial(usual, ".jpg", "full"),
            "crops, with our detector": partial(usual, ".jpg", "shrunk"),
        },
    }
    for crop in sorted({False, crop_faces}):
        seconds = best_seconds(comparisons[crop] | {"ours": partial(ours, clips, folder, crop)})
        for name in comparisons[crop]:
            rates = f"{frames / seconds[name]:,.0f} | {frames / seconds['ours']:,.0f}"
            print(f"| {title} | {name} | {rates} | {seconds[name] / seconds['ours']:.1f}× |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times frame extraction beside an OpenCV loop.")
    parser.add_argument("videos", nargs="*", type=Path, help="clips to time as they are")
    parser.add_argument("--footage", type=Path, help="a video to make the clips of, not a drawing")
    parser.add_argument("--no-crop", action="store_true", help="skip what needs the face detector")
    arguments = parser.parse_args()

    print("| clips | the usual loop | its frames/s | ours | ratio |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        clips = {video.name: video for video in arguments.videos}
        if not clips:
            if arguments.footage:
                video = Video(arguments.footage)
                footage = list(video.frames(range(min(video.length, FOOTAGE_FRAMES))))
            else:
                footage = drawn_footage()
            for title, size in SIZES.items():
                clips[title] = Path(scratch, f"{title}.mp4")
                write_clip(clips[title], footage, size)
        for title, clip in clips.items():
            print_rows(title, clip, Path(scratch), not arguments.no_crop)


if __name__ == "__main__":
    try:
        main()
    except (UserError, UnreadableVideo) as error:
        raise SystemExit(f"ERROR: {error}") from error
