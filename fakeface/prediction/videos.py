"""Gathers the views of each person in a video, from a bounded number of frames."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from fakeface.data.video.pictures import whole_pictures
from fakeface.data.video.reading import Video
from fakeface.data.video.tracking import Track, extend_tracks, people_among, spread
from fakeface.prediction.excerpts import Excerpts
from fakeface.prediction.framing import Framer
from fakeface.prediction.profile import USUAL_FRAMES
from fakeface.prediction.sightings import Sightings
from fakeface.prediction.views import View

MAX_FRAMES = 64
MIN_SIGHTINGS = 3  # fewer frames of a person say too little beside a longer track
MIN_PRESENCE = 0.2  # of the frames that must show a face


def in_video(path: Path, framer: Framer) -> Sightings:
    trained_on = framer.profile.frames
    video = Excerpts(path)
    numbers = spread(range(0, video.length, (trained_on or USUAL_FRAMES).every), MAX_FRAMES)
    seconds = dict(zip(numbers, video.seconds(numbers), strict=True))
    if trained_on and framer.margin is None:
        return Sightings([_whole_frames(video, numbers, framer, trained_on.size)], seconds)
    return replace(_followed(video, numbers, framer), seconds=seconds)


def _whole_frames(
    video: Video, numbers: Sequence[int], framer: Framer, size: int
) -> dict[int, View]:
    stored = whole_pictures(video, numbers, video.width / video.height, size)
    stretch = np.diag([video.width, video.height]) / size
    views = {number: framer.stored_view(stored.read(number)) for number in numbers}
    return {number: replace(view, place=stretch @ view.place) for number, view in views.items()}


def _followed(video: Video, numbers: Sequence[int], framer: Framer) -> Sightings:
    tracks: list[Track] = []
    views = {}
    for number, rgb in zip(numbers, video.frames(numbers), strict=True):
        found = framer.frame_views(np.ascontiguousarray(rgb))
        extend_tracks(tracks, number, [view.face.box for view in found if view.face])
        views[number] = {view.face and view.face.box: view for view in found}
    faceless = {number: found[None] for number, found in views.items() if None in found}
    if not tracks or (not framer.profile.faces and 2 * len(faceless) > len(numbers)):
        return Sightings([faceless])
    enough = min(MIN_SIGHTINGS, max(map(len, tracks)))
    people = [
        {number: views[number][box] for number, box in track.items()}
        for track in people_among(tracks)
        if len(track) >= enough
    ]
    shown = len({number for person in people for number in person})
    is_rare = shown < MIN_PRESENCE * len(numbers)
    return Sightings(people, doubts=(f"a face in only {shown} of {len(numbers)} frames",) * is_rare)
