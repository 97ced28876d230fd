"""Train, compare and audit detectors of fake faces."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fakeface.prediction.detector import Detector

__all__ = ["Detector"]


def __getattr__(name: str) -> object:
    """Imports on first use, because every stage and command pays for this file."""
    if name == "Detector":
        from fakeface.prediction.detector import Detector

        return Detector
    raise AttributeError(f"module 'fakeface' has no attribute '{name}'")
