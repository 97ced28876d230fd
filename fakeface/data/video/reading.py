"""Reads chosen frames of a video, upright, and decodes no more than they depend on."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import VideoReformatter

from fakeface.data.video.truncation import declared_size
from fakeface.errors import UnreadableFile

VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mkv", ".avi", ".mov", ".webm"})
# FFmpeg goes by content, and would follow a playlist that is named like a video.
CONTAINER_OPTIONS = {"format_whitelist": "mov,matroska,avi"}
MAX_PIXELS = 8192 * 4608
# `explode` reports damage, which FFmpeg would otherwise paint over.
DECODER_OPTIONS = {"err_detect": "explode", "max_pixels": str(MAX_PIXELS)}


class UnreadableVideo(UnreadableFile):
    pass


class Video:
    """Frames are numbered in the order shown. The header's count and rate are never used."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._opened() as (container, stream):
            self._require_whole_file(stream)
            first, times = _first_frame_and_times(container, stream)
            # AVI stores frames in decoding order, without the times at which to show them.
            untimed = container.format.name == "avi" and stream.codec_context.has_b_frames
            pixel_aspect = float(stream.sample_aspect_ratio or 1)

        # When each frame is shown, in the stream's ticks. None where the file has no usable times.
        self.times: np.ndarray | None = None
        if untimed or None in times or len(set(times)) < len(times):
            with self._opened() as (container, stream):
                self.length = sum(1 for _ in container.decode(stream))
        else:
            ordered = np.sort(np.array(times))
            # A stream that was cut between key frames starts with some that cannot be shown.
            self.times = ordered[ordered >= first.pts]
            self.length = len(self.times)

        self._transposed, self._flips = _orientation(first)
        size = (round(first.width * pixel_aspect), first.height)
        self.width, self.height = size[::-1] if self._transposed else size

    def frames(
        self, numbers: Sequence[int], size: tuple[int, int] | None = None
    ) -> Generator[np.ndarray]:
        """RGB frames for ascending `numbers`, scaled to `size` (width, height) if it is given."""
        width, height = size or (self.width, self.height)
        if self._transposed:
            width, height = height, width
        scaler = VideoReformatter()
        with self._opened() as (container, stream):
            decoded = self.decode(container, stream, numbers)
            for number in numbers:
                key = number if self.times is None else self.times[number]
                frame = next((frame for found, frame in decoded if found == key), None)
                if frame is None or frame.is_corrupt:
                    raise UnreadableVideo(f"damaged at frame {number}")
                rgb = scaler.reformat(
                    frame, width, height, "rgb24", interpolation="BILINEAR", threads=1
                ).to_ndarray()
                yield np.flip(rgb.swapaxes(0, 1) if self._transposed else rgb, self._flips)

    def seconds(self, numbers: Sequence[int]) -> list[float]:
        """When each of the frames `numbers` is shown, from the first frame."""
        with self._opened() as (_, stream):
            if self.times is None or not stream.time_base:
                return [number / float(stream.guessed_rate or 25) for number in numbers]
            ticks = self.times[list(numbers)] - self.times[0]
            return (ticks * float(stream.time_base)).tolist()

    def decode(
        self, container: InputContainer, stream: av.VideoStream, numbers: Sequence[int]
    ) -> Iterator[tuple[int | None, av.VideoFrame]]:
        """At least the frames `numbers`, each with its time, or without `times` with its number."""
        if self.times is None:
            yield from enumerate(container.decode(stream))
            return
        wanted = set(self.times[list(numbers)].tolist())
        decoder = stream.codec_context
        # About half of H.264's frames are no other's reference, so skipping them changes no pixel.
        # HEVC's flag of that name does not promise as much.
        can_skip = decoder.name == "h264"
        for packet in container.demux(stream):
            decoder.skip_frame = "NONREF" if can_skip and packet.pts not in wanted else "DEFAULT"
            for frame in decoder.decode(packet):
                yield frame.pts, frame

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            if not self._path.stat().st_size:
                raise UnreadableVideo("the file is empty")
            # An absolute path cannot be mistaken for a protocol.
            with av.open(
                self._path.absolute(), container_options=CONTAINER_OPTIONS, metadata_errors="ignore"
            ) as container:
                stream = container.streams.best("video")
                if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
                    raise UnreadableVideo("it holds no video in a known codec")
                if stream.width * stream.height > MAX_PIXELS:
                    raise UnreadableVideo(f"{stream.width}×{stream.height} is over the limit of 8K")
                stream.codec_context.options = dict(DECODER_OPTIONS)
                stream.codec_context.thread_count = 1  # whole clips in parallel are faster
                yield container, stream
        except av.FFmpegError as error:
            reason = f"damaged, cut short, or not MP4, MOV, MKV, WebM or AVI ({error.strerror})"
            raise UnreadableVideo(reason) from error
        except OSError as error:
            raise UnreadableVideo(error.strerror) from error

    def _require_whole_file(self, stream: av.VideoStream) -> None:
        indexed = max((entry.pos + entry.size for entry in stream.index_entries), default=0)
        expected, size = max(indexed, declared_size(self._path)), self._path.stat().st_size
        if size < expected:
            raise UnreadableVideo(f"cut short, at {size:,} of {expected:,} bytes")


def _first_frame_and_times(
    container: InputContainer, stream: av.VideoStream
) -> tuple[av.VideoFrame, list[int | None]]:
    decoded: list[av.VideoFrame] = []
    times = []
    for packet in container.demux(stream):
        # An edit list marks the frames that a trimmed MP4 keeps but does not show.
        if packet.size and not packet.is_discard:
            times.append(packet.pts)
        decoded = decoded or stream.decode(packet)
    if not decoded:
        raise UnreadableVideo("it holds no frame that can be decoded")
    return decoded[0], times


def _orientation(frame: av.VideoFrame) -> tuple[bool, tuple[int, ...]]:
    """Whether to transpose frames, and which axes to flip then, by the display matrix."""
    matrix = frame.side_data.get(SideData.DISPLAYMATRIX)
    if matrix is None:
        return False, ()
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    transposed = abs(b) > abs(a)
    signs = (b, c) if transposed else (d, a)
    return transposed, tuple(axis for axis, sign in enumerate(signs) if sign < 0)
