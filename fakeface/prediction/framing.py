"""Decides what of a picture a model sees: all of it, as in training, or each face framed anew."""

import math
import threading
from dataclasses import replace
from typing import Any

import numpy as np

from fakeface.data.faces import Face, yunet_file
from fakeface.data.images import decode, resize
from fakeface.errors import UserError
from fakeface.prediction.finding import centre, glance, same, search, search_closely
from fakeface.prediction.profile import PORTRAIT, USUAL_FRAMES, Profile
from fakeface.prediction.traits import differences
from fakeface.prediction.views import (
    Rectangle,
    View,
    aligned_view,
    cropped_view,
    fitted,
    place_of,
    whole_view,
)

MAX_FACES = 32
BYSTANDER = 1 / 3  # a face smaller than this, by the side of the largest, is in the background
SNAP = 1.1  # a crop this near to the training files' width takes it, and is resampled as they were


class Framer:
    """Thread-safe. `preparation` is the card's."""

    def __init__(self, preparation: dict[str, Any], profile: Profile) -> None:
        self.profile = profile
        self.size: int = preparation["size"]
        self.align: bool = preparation["align"]
        self.margin: float | None = preparation["face_margin"]
        self.detector_error: UserError | None = None
        self._placement = profile.faces or PORTRAIT
        self._fetching = threading.Lock()

    def views(self, rgb: np.ndarray) -> list[View]:
        """One for each face that matters, the largest first; or one without a face."""
        height, width = rgb.shape[:2]
        is_shaped = self.profile.aspect.holds(width / height)

        def is_framed(face: Face | None) -> bool:
            return bool(is_shaped and face and self._placement.holds(face, (0, 0, width, height)))

        if is_shaped and not self.profile.faces and not self.align:
            view = whole_view(rgb, self.size)
            if not differences(view.traits, self.profile.limits):
                return [view]
        if not self._has_detector():
            return [self._faceless(rgb)]
        if is_shaped and not self.align and is_framed(face := glance(rgb)):
            return [replace(whole_view(rgb, self.size), face=face)]
        faces = search(rgb)
        if faces and is_framed(faces[0]):
            return [replace(self._as_trained(rgb, faces[0]), face=faces[0])]
        return self._reframed(rgb, search_closely(rgb, faces))

    def frame_views(self, rgb: np.ndarray) -> list[View]:
        """As `views`, for a video's frame: training on face crops cropped every one."""
        if self.margin is None or not self._has_detector():
            return self.views(rgb)
        return self._reframed(rgb, search(rgb))

    def stored_view(self, content: bytes, *, shows_face: bool = False) -> View:
        """Of a picture as the extraction of frames stores it."""
        rgb = decode(content)
        if not self.align and (shows_face or not self.profile.faces):
            return whole_view(rgb, self.size)
        faces = search(rgb) if self._has_detector() else []
        return self._as_trained(rgb, faces[0]) if faces else self._faceless(rgb)

    def _faceless(self, rgb: np.ndarray) -> View:
        """The whole picture, or its middle if it has another shape than the training images."""
        height, width = rgb.shape[:2]
        aspect, rectangle = self.profile.aspect, (0, 0, width, height)
        doubts = ["no face detector" if self.detector_error else "no face found"]
        if aspect.holds(width / height):
            doubts *= bool(self.profile.faces or self.align)
        else:
            rectangle = fitted(rgb, width / 2, height / 2, height * aspect.typical, height)
        return replace(cropped_view(rgb, rectangle, self.size), doubts=tuple(doubts))

    def _has_detector(self) -> bool:
        """Without it, a picture of the right shape still gets its score."""
        with self._fetching:
            if not self.detector_error:
                try:
                    yunet_file()
                except UserError as error:
                    self.detector_error = error
        if self.detector_error and self.align:
            raise self.detector_error
        return not self.detector_error

    def _as_trained(self, rgb: np.ndarray, face: Face) -> View:
        return aligned_view(rgb, face, self.size) if self.align else whole_view(rgb, self.size)

    def _reframed(self, rgb: np.ndarray, faces: list[Face]) -> list[View]:
        if not faces:
            return [self._faceless(rgb)]
        faces = [face for face in faces if face.area >= BYSTANDER**2 * faces[0].area]
        crowd = (f"only {MAX_FACES} of {len(faces)} faces scored",) * (len(faces) > MAX_FACES)
        views = [self._around(rgb, face) for face in faces[:MAX_FACES]]
        return [replace(view, doubts=view.doubts + crowd) for view in views]

    def _around(self, rgb: np.ndarray, face: Face) -> View:
        if self.margin is not None:
            return replace(self._as_extracted(rgb, face, self.margin), face=face)
        if self.align:
            return replace(aligned_view(rgb, face, self.size), face=face)
        face = self._second_look(rgb, face)
        rectangle = self._rectangle(rgb, face)
        is_cramped = not self._placement.holds(face, rectangle)
        doubts = ("too little room around the face",) * is_cramped
        return replace(cropped_view(rgb, rectangle, self.size), face=face, doubts=doubts)

    def _as_extracted(self, rgb: np.ndarray, face: Face, margin: float) -> View:
        from fakeface.data.video.pictures import Pictures, crop_face  # these import FFmpeg

        crop, side = crop_face(rgb, face.box, margin), (self.profile.frames or USUAL_FRAMES).size
        stored = Pictures()
        stored.add(0, resize(crop, side))
        view = self.stored_view(stored.read(0), shows_face=True)
        shares = np.vstack([view.place / side, (0, 0, 1)])
        rectangle = fitted(rgb, *centre(face), len(crop), len(crop))
        return replace(view, place=place_of(rectangle) @ shares)

    def _second_look(self, rgb: np.ndarray, face: Face) -> Face:
        """A box found in a large picture is rough. This one is measured as the profile's were."""
        left, top, width, height = self._rectangle(rgb, face)
        again = glance(rgb[top : top + height, left : left + width])
        if not again:
            return face
        x, y, across, down = again.box
        moved = Face((x + left, y + top, across, down), again.landmarks + (left, top), again.score)  # noqa: RUF005
        return moved if same(moved, face) else face

    def _rectangle(self, rgb: np.ndarray, face: Face) -> Rectangle:
        """The crop in which `face` has the size and the place of a typical training face."""
        size, across, down = (span.typical for span in self._placement)
        aspect, usual = self.profile.aspect.typical, self.profile.width
        width = math.sqrt(face.area * aspect) / size
        if usual and 1 / SNAP < width / usual < SNAP:
            width = usual
        height, (x, y) = width / aspect, centre(face)
        return fitted(rgb, x + (0.5 - across) * width, y + (0.5 - down) * height, width, height)
