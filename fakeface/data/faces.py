"""Finds faces with YuNet (Shiqi Yu et al., MIT licence)."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from fakeface.download import fetch_pinned

YUNET_FILE = "face_detection_yunet_2023mar.onnx"
YUNET_SHA256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4"
YUNET_URLS = (
    f"https://huggingface.co/opencv/face_detection_yunet/resolve/main/{YUNET_FILE}",
    "https://github.com/ShiqiYu/libfacedetection.train/raw/"
    "02246e79b1e976c83d1e135a85e0628120c93769/onnx/yunet_s_640_640.onnx",
)
MIN_SCORE = 0.7
# YuNet suits faces of 10 to 300 pixels. Most are found with the image's longer side shrunk to
# the first size; the second costs four times as much, and is tried only when none was.
SEARCH_SIDES = (320, 640)

_per_thread = threading.local()


@dataclass(frozen=True, eq=False)
class Face:
    box: tuple[float, float, float, float]  # x, y, width, height
    landmarks: np.ndarray  # 5×2: both eyes, the nose, both mouth corners; the image's left first
    score: float

    @property
    def area(self) -> float:
        return self.box[2] * self.box[3]


@cache
def yunet_file() -> Path:
    return fetch_pinned(YUNET_FILE, YUNET_URLS, YUNET_SHA256, "the YuNet face detector")


class FaceDetector:
    """Not thread-safe: make one per thread."""

    def __init__(self) -> None:
        # OpenCV 5 warns at every load that its graph engine ignores the default target.
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        self._network = cv2.FaceDetectorYN.create(str(yunet_file()), "", (320, 320), MIN_SCORE)

    def detect(self, rgb: np.ndarray, sides: Sequence[int] = SEARCH_SIDES) -> list[Face]:
        """The faces in `rgb`, in its pixels, the most certain first."""
        longest = max(rgb.shape[:2])
        for side in sides:
            faces = self._detect_at(rgb, min(1, side / longest))
            if faces or side >= longest:
                break
        return faces

    def _detect_at(self, rgb: np.ndarray, scale: float) -> list[Face]:
        height, width = rgb.shape[:2]
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        # Area averaging is fast only for whole factors, so interpolate to twice the size first.
        if scale < 0.5:
            rgb = cv2.resize(rgb, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        small = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
        self._network.setInputSize(size)
        _, rows = self._network.detect(cv2.cvtColor(small, cv2.COLOR_RGB2BGR))
        faces = []
        for row in () if rows is None else rows:
            points = row[:14].reshape(7, 2) * (width / size[0], height / size[1])
            faces.append(Face(tuple(points[:2].ravel().tolist()), points[2:], float(row[14])))
        return sorted(faces, key=lambda face: -face.score)


def thread_detector() -> FaceDetector:
    """The calling thread's own."""
    if not hasattr(_per_thread, "detector"):
        _per_thread.detector = FaceDetector()
    return _per_thread.detector
