"""Tells a whole MP4 file from a cut one or an error page. The server offers no checksums."""

from pathlib import Path

from fakeface.download import Damaged


def check_mp4(path: Path) -> None:
    """An MP4 is a row of boxes that state their own lengths, which must add up to the file's."""
    size, end, kinds = path.stat().st_size, 0, set()
    with path.open("rb") as file:
        if file.read(8)[4:] != b"ftyp":
            raise Damaged("is not an MP4 video")
        while end < size:
            file.seek(end)
            header = file.read(16)
            length = int.from_bytes(header[:4])
            if length == 1:  # a 64-bit length follows
                length = int.from_bytes(header[8:])
            if length < 8:
                break
            kinds.add(header[4:8])
            end += length
    if end != size or not {b"moov", b"mdat"} <= kinds:
        raise Damaged("is cut short")
