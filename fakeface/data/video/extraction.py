"""Extracts the frames of labelled clips, treating a video and its fakes alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import Field
from tqdm import tqdm

from fakeface import paths
from fakeface.data.faces import thread_detector, yunet_file
from fakeface.data.messages import as_text, report_unreadable
from fakeface.data.parallel import run_ahead
from fakeface.data.source import Item
from fakeface.data.video.clips import Clip
from fakeface.data.video.pictures import Pictures, face_pictures, whole_pictures
from fakeface.data.video.reading import UnreadableVideo, Video
from fakeface.data.video.tracking import Track, forged_face, people_among, real_face, spread
from fakeface.disk import require_space
from fakeface.params import Settings

T = TypeVar("T")
R = TypeVar("R")
PIXELS_PER_BYTE = 5  # of a smooth frame as JPEG; one with more detail takes more
MAX_WORKERS = 16  # each holds a decoder's frames


class Sampling(Settings):
    every: int = Field(default=10, ge=1, strict=True)
    max_frames: int | None = Field(default=None, ge=1, strict=True)  # per clip
    crop_faces: bool = True
    margin: float = Field(default=0.3, ge=0, le=3)
    size: int = Field(default=256, ge=16, le=2048, strict=True)


@dataclass(frozen=True)
class Job:
    clip: Clip
    numbers: Sequence[int]
    aspect: float


@dataclass(frozen=True)
class Extracted:
    pictures: Pictures
    people: list[Track] = field(default_factory=list)
    is_ambiguous: bool = False


class Extraction:
    """`items()` yields the frames, and fills `left_out` as it goes."""

    def __init__(
        self, folder: Path, clips: list[Clip], sampling: Sampling, skip_unreadable: bool
    ) -> None:
        self.left_out: Counter[str] = Counter()
        self._folder, self._clips, self._sampling = folder, clips, sampling
        self._skip_unreadable = skip_unreadable
        self._unreadable: dict[str, str] = {}
        self._videos: dict[str, Video] = {}

    def items(self) -> Iterator[Item]:
        if self._sampling.crop_faces:
            yunet_file()  # fetched once, before the threads need it
        # Most broken files show here, long before their turn would come.
        for clip, scanned in _in_parallel(self._scan, self._clips, "Checking videos"):
            try:
                self._videos[clip.name] = scanned.result()
            except UnreadableVideo as error:
                self._unreadable[clip.name] = str(error)
        self._report_unreadable()

        jobs = list(self._jobs())
        pixels = sum(len(job.numbers) for job in jobs) * self._sampling.size**2
        advice = "Free some space, or take fewer frames with `every` or `max_frames`."
        require_space(paths.SOURCES, pixels // PIXELS_PER_BYTE, advice)
        forged: dict[str, list[Track]] = defaultdict(list)
        for job, extracted in _in_parallel(self._extract, jobs, "Extracting frames"):
            try:
                yield from self._kept_items(job, extracted.result(), forged)
            except UnreadableVideo as error:
                self._unreadable[job.clip.name] = str(error)
        self._report_unreadable()

    def _scan(self, clip: Clip) -> Video:
        return Video(self._folder / clip.name)

    def _jobs(self) -> Iterator[Job]:
        """Methods shorten and narrow clips, so each original and its fakes share one cut."""
        families = defaultdict(list)
        for clip in self._clips:
            if clip.name in self._videos:
                families[clip.original or clip.name].append(clip)
        every, cap = self._sampling.every, self._sampling.max_frames
        for family in families.values():
            videos = [self._videos[clip.name] for clip in family]
            numbers = spread(range(0, min(video.length for video in videos), every), cap)
            aspect = min(video.width / video.height for video in videos)
            for video in videos:
                alone = spread(range(0, video.length, every), cap)
                self.left_out["frames_past_shortest_version"] += len(alone) - len(numbers)
            # Fakes first: they say whom to follow in the original.
            for clip in sorted(family, key=lambda clip: (clip.label == "real", clip.name)):
                yield Job(clip, numbers, aspect)

    def _extract(self, job: Job) -> Extracted:
        video, sampling = self._videos[job.clip.name], self._sampling
        if not sampling.crop_faces:
            return Extracted(whole_pictures(video, job.numbers, job.aspect, sampling.size))
        pictures, tracks = face_pictures(
            video, job.numbers, thread_detector(), sampling.margin, sampling.size
        )
        people = people_among(tracks)
        if job.clip.label == "real" or len(people) < 2:
            return Extracted(pictures, people)
        original = self._videos.get(job.clip.original)
        try:
            chosen = forged_face(people, video, original) if original else None
        except UnreadableVideo:  # the fake was just read, and the original is named in its turn
            chosen = None
        return Extracted(pictures, [chosen] if chosen else [], is_ambiguous=not chosen)

    def _kept_items(
        self, job: Job, extracted: Extracted, forged: dict[str, list[Track]]
    ) -> Iterator[Item]:
        clip = job.clip
        keys: dict[int, Hashable] = {number: number for number in job.numbers}
        if extracted.is_ambiguous:
            self._leave_out(clip, "videos_with_unclear_face", "cannot tell which face is forged")
            return
        if self._sampling.crop_faces:
            if not extracted.people:
                self._leave_out(clip, "videos_without_face", "no face found")
                self.left_out["frames_without_face"] += len(job.numbers)
                return
            if clip.label == "real":
                track = real_face(extracted.people, forged.pop(clip.name, []))
            else:
                (track,) = extracted.people
                if clip.original:
                    forged[clip.original].append(track)
            keys = {number: (number, box) for number, box in track.items()}
            self.left_out["frames_without_face"] += len(job.numbers) - len(track)
        for number, key in keys.items():
            yield Item(
                f"{clip.name}/{number:06d}.jpg",
                clip.label,
                extracted.pictures.read(key),
                clip.group,
                clip.official_split,
                video=clip.name,
                method=clip.method,
            )

    def _leave_out(self, clip: Clip, reason: str, explanation: str) -> None:
        self.left_out[reason] += 1
        tqdm.write(as_text(f"Left out {self._folder / clip.name}: {explanation}."))

    def _report_unreadable(self) -> None:
        report_unreadable(self._folder, self._unreadable, self._skip_unreadable)
        self.left_out["unreadable_videos"] += len(self._unreadable)
        self._unreadable.clear()


def _in_parallel(
    work: Callable[[T], R], tasks: Sequence[T], title: str
) -> Iterable[tuple[T, Future[R]]]:
    return run_ahead(work, tasks, len(tasks), title, unit="video", max_threads=MAX_WORKERS, ahead=2)
