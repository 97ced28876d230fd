"""Tells a file that was cut short from one whose header merely has a wrong frame count."""

from pathlib import Path
from typing import BinaryIO

MATROSKA_START = b"\x1a\x45\xdf\xa3"
AVI_START = b"RIFF"
AVI_UNKNOWN_SIZE = 0xFFFFFFFF


def declared_size(path: Path) -> int:
    """The bytes that a Matroska, WebM or AVI file says it has; 0 where it does not say."""
    with path.open("rb") as file:
        start = file.read(4)
        if start == MATROSKA_START:
            file.seek(_matroska_size(file) + len(start), 1)  # over the header and the segment's id
            size = _matroska_size(file)
            return size and file.tell() + size
        end = 0
        while start == AVI_START:  # one chunk per gigabyte
            size = int.from_bytes(file.read(4), "little")
            if size == AVI_UNKNOWN_SIZE:
                break
            end = file.seek(size, 1)
            start = file.read(4)
        return end


def _matroska_size(file: BinaryIO) -> int:
    """Leading zeros give the number's length. All ones, which live recorders write, give 0."""
    first = file.read(1)
    length = 9 - int.from_bytes(first).bit_length()
    unknown = (1 << 7 * length) - 1
    size = int.from_bytes(first + file.read(length - 1)) & unknown
    return 0 if size == unknown else size
