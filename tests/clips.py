"""Writes small videos for tests."""

from fractions import Fraction

import av
import cv2
import numpy as np

MILLISECOND = Fraction(1, 1000)


def write_video(path, frames, codec="libx264", times=None, prepare=None, options=None, **muxing):
    """`times` are in milliseconds; `prepare` may change the stream before it is written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", container_options=muxing) as container:
        fast = {"preset": "veryfast"} if codec == "libx264" else {}
        stream = container.add_stream(codec, 25, fast | (options or {}))
        stream.height, stream.width = frames[0].shape[:2]
        if times is not None:
            stream.codec_context.time_base = MILLISECOND
        if prepare:
            prepare(stream)
        for number, rgb in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), "rgb24")
            if times is not None:
                frame.pts, frame.time_base = int(times[number]), MILLISECOND
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def moving_frames(count, width=96, height=64):
    """A textured scene that slides a pixel a frame, so that no two frames are alike."""
    coarse = np.random.default_rng(0).integers(0, 256, (8, (width + count) // 8, 3), np.uint8)
    scene = cv2.resize(coarse, (width + count, height), interpolation=cv2.INTER_CUBIC)
    return [scene[:, number : number + width] for number in range(count)]


def difference(one, other):
    return np.abs(one.astype(int) - other).mean()
