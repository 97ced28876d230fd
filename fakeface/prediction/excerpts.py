"""Reads a few frames of a video of any length, and says when each is shown."""

from collections.abc import Iterator, Sequence

import av
from av.container import InputContainer

from fakeface.data.video.reading import Video

SPARSE = 50  # with frames this far apart, most stretches between key frames hold none


class Excerpts(Video):
    def seconds(self, numbers: Sequence[int]) -> list[float]:
        """From the first frame."""
        with self._opened() as (_, stream):
            if self._times is None or not stream.time_base:
                return [number / float(stream.guessed_rate or 25) for number in numbers]
            ticks = self._times[list(numbers)] - self._times[0]
            return (ticks * float(stream.time_base)).tolist()

    def _decode(
        self, container: InputContainer, stream: av.VideoStream, numbers: Sequence[int]
    ) -> Iterator[tuple[int | None, av.VideoFrame]]:
        if self._times is None or self.length < SPARSE * len(numbers):
            yield from super()._decode(container, stream, numbers)
            return
        wanted = set(self._times[list(numbers)].tolist())
        decoder = stream.codec_context
        held: list[av.Packet] = []  # not decoded so far, since the last key frame but one
        key = None
        for packet in container.demux(stream):
            if packet.is_keyframe:
                if key in held:
                    del held[: held.index(key)]
                key = packet
            held.append(packet)
            if packet.size and packet.pts not in wanted:
                continue
            # Only a frame that is shown before its key frame can refer to the stretch before.
            if key in held and packet.size and (key.pts or 0) <= (packet.pts or 0):
                del held[: held.index(key)]
            if held[0].is_keyframe:
                yield from ((frame.pts, frame) for frame in decoder.decode(None))
                decoder.flush_buffers()
            for needed in held if packet.size else [packet]:
                yield from ((frame.pts, frame) for frame in decoder.decode(needed))
            held.clear()
