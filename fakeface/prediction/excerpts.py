"""Reads a few frames of a video of any length, by skipping the stretches between them."""

from collections.abc import Iterable, Iterator, Sequence

import av
from av.container import InputContainer

from fakeface.data.video.reading import Video

SPARSE = 50  # with frames this far apart, most stretches between key frames hold none


class Excerpts(Video):
    def decode(
        self, container: InputContainer, stream: av.VideoStream, numbers: Sequence[int]
    ) -> Iterator[tuple[int | None, av.VideoFrame]]:
        if self.times is None or self.length < SPARSE * len(numbers):
            yield from super().decode(container, stream, numbers)
            return
        decoder, start = stream.codec_context, None
        # After a jump, H.264 may release a frame that was left out, which strictness calls damage.
        decoder.options = decoder.options | {"err_detect": "0"}
        for run in _runs(container.demux(stream), set(self.times[list(numbers)].tolist())):
            if run[0].is_keyframe:
                yield from ((frame.pts, frame) for frame in decoder.decode(None))
                decoder.flush_buffers()
                start = run[0].pts
            for packet in run:
                if not _is_shown_before(packet, start):  # those refer to what was left out
                    yield from ((frame.pts, frame) for frame in decoder.decode(packet))
        yield from ((frame.pts, frame) for frame in decoder.decode(None))


def _runs(packets: Iterable[av.Packet], wanted: set[int]) -> Iterator[list[av.Packet]]:
    """The packets that each wanted one needs: from a key frame, or from the end of the last run."""
    before: list[av.Packet] = []
    current: list[av.Packet] = []
    for packet in packets:
        if packet.is_keyframe:
            before, current = current, []
        current.append(packet)
        if packet.pts in wanted:
            # A frame that is shown before its key frame refers to the stretch before it too.
            yield before + current if _is_shown_before(packet, current[0].pts) else current
            before, current = [], []


def _is_shown_before(packet: av.Packet, time: int | None) -> bool:
    return packet.pts is not None and time is not None and packet.pts < time
