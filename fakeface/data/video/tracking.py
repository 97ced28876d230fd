"""Follows each person through a clip, and tells which one a forger changed."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeVar

import cv2
import numpy as np

from fakeface.data.video.reading import Video

T = TypeVar("T")
Box = tuple[float, float, float, float]  # x, y, width, height
Track = dict[int, Box]  # one face, by frame number

MAX_STEP = 1.0  # how far a face may move between sightings, in face sizes
MIN_PRESENCE = 0.1  # of the longest track; a briefer one is a passer-by or a false alarm
COMPARED_FRAMES = 4  # per person
CELLS = (4, 4)
MIN_DIFFERENCE = 5.0  # root mean square, of 255; encoding at c23 alone causes about 4
MIN_LEAD = 2.0  # the forged face must differ this many times as much as one beside it
MAX_TRIM = 0.1  # a fake's height differs from its original's by more only if it was scaled


def spread(values: Sequence[T], count: int | None) -> Sequence[T]:
    """At most `count` of `values`: the middle one of each equal stretch."""
    if count is None or len(values) <= count:
        return values
    return [values[(2 * step + 1) * len(values) // (2 * count)] for step in range(count)]


def extend_tracks(tracks: list[Track], number: int, boxes: list[Box]) -> None:
    """Adds each of a frame's faces to the nearest free track, or starts one."""
    steps = sorted(
        (_distance(next(reversed(track.values())), box), track_index, box)
        for track_index, track in enumerate(tracks)
        for box in boxes
    )
    unclaimed = list(boxes)
    for distance, track_index, box in steps:
        if distance <= MAX_STEP and box in unclaimed and number not in tracks[track_index]:
            tracks[track_index][number] = box
            unclaimed.remove(box)
    tracks.extend({number: box} for box in unclaimed)


def people_among(tracks: list[Track]) -> list[Track]:
    longest = max(map(len, tracks), default=0)
    return [track for track in tracks if len(track) >= MIN_PRESENCE * longest]


def real_face(people: list[Track], forged: Iterable[Track]) -> Track:
    """The person whom the fakes replace, lest identity give the label away; else the main one."""
    places = [place for track in forged for place in track.items()]

    def claim(track: Track) -> tuple[int, float]:
        shared = sum(
            number in track and _distance(track[number], box) <= MAX_STEP / 2
            for number, box in places
        )
        return shared, sum(width * height for _, _, width, height in track.values())

    return max(people, key=claim)


def forged_face(people: list[Track], fake: Video, original: Video) -> Track | None:
    """The person who differs from the original, or None if that cannot be told."""
    differences = _differences(people, fake, original)
    largest = max(differences)
    suspects = [
        track
        for track, difference in zip(people, differences, strict=True)
        if difference * MIN_LEAD > largest
    ]
    # Suspects who never share a frame are taken for one person, before and after a cut.
    seen_together = any(one.keys() & other.keys() for one, other in combinations(suspects, 2))
    if largest < MIN_DIFFERENCE or seen_together:
        return None
    return people[differences.index(largest)]


def _distance(one: Box, other: Box) -> float:
    """How far apart two boxes are in place and in size, in sizes of the smaller."""
    places = [(x + width / 2, y + height / 2, height) for x, y, width, height in (one, other)]
    return math.dist(*places) / max(1, min(one[3], other[3]))


def _differences(people: list[Track], fake: Video, original: Video) -> list[float]:
    samples = [spread(list(track), COMPARED_FRAMES) for track in people]
    numbers = sorted({number for sample in samples for number in sample})
    scale = fake.height / original.height
    if abs(scale - 1) <= MAX_TRIM:
        scale = 1
    size = (round(original.width * scale), round(original.height * scale))

    found: list[list[np.ndarray]] = [[] for _ in people]
    for number, changed, unchanged in zip(
        numbers, fake.frames(numbers), original.frames(numbers, size), strict=True
    ):
        for track, sample, values in zip(people, samples, found, strict=True):
            if number in sample:
                values.append(_squared_errors(changed, unchanged, track[number]))
    # The worst cell counts, because some methods change the mouth alone.
    return [math.sqrt(np.mean(values, axis=0).max()) for values in found]


def _squared_errors(fake: np.ndarray, original: np.ndarray, box: Box) -> np.ndarray:
    """Per cell of the face, at the best alignment: some methods trim the frame."""
    x, y, width, height = map(round, box)
    left, top = max(x, 0), max(y, 0)
    face = fake[top : y + height, left : x + width]
    down, across = np.abs(np.subtract(fake.shape[:2], original.shape[:2])).tolist()
    around = original[
        max(top - down, 0) : y + height + down, max(left - across, 0) : x + width + across
    ]
    if not face.size or np.less(around.shape, face.shape).any():
        return np.zeros(CELLS)  # the original does not show this place
    # Blurring removes most of what encoding changes, and little of what a forger does.
    around, face = (cv2.GaussianBlur(part.astype(np.float32), (0, 0), 1) for part in (around, face))
    column, row = cv2.minMaxLoc(cv2.matchTemplate(around, face, cv2.TM_SQDIFF))[2]
    error = face - around[row : row + face.shape[0], column : column + face.shape[1]]
    return cv2.resize(np.square(error).mean(axis=2), CELLS, interpolation=cv2.INTER_AREA)
