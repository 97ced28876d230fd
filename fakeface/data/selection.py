"""Which files of an origin a source takes."""

import hashlib

from fakeface.params import Settings


class Completeness(Settings):
    partial_data: bool


def lot(name: str) -> bytes:
    """A sort key for a draw that depends on neither file order nor the other files."""
    return hashlib.sha256(f"lot/{name}".encode()).digest()
