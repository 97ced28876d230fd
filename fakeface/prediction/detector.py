"""A trained model that takes files and gives verdicts."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from fakeface.data.images import decode, read_image_file
from fakeface.data.parallel import run_ahead
from fakeface.errors import UnreadableFile, UserError
from fakeface.inference.card import CARD
from fakeface.inference.network import Network
from fakeface.prediction import heat
from fakeface.prediction.framing import Framer
from fakeface.prediction.inputs import is_video, list_inputs
from fakeface.prediction.profile import read_profile
from fakeface.prediction.results import Failure, Prediction
from fakeface.prediction.sightings import Sightings, in_image
from fakeface.prediction.verdicts import Judged, Logits, deciding, judge, summarise

PathLike = str | os.PathLike[str]
Seen = tuple[Path, Sightings] | Failure
BATCH = 32  # views


class Detector:
    """`Detector("data/models/hard/texture").predict("photo.jpg").verdict`"""

    def __init__(self, folder: PathLike) -> None:
        self._folder = Path(folder)
        self._network = Network(self._folder)
        self.card = self._network.card
        try:
            self._temperature = float(self.card["temperature"])
            self._is_demo = "demo" in self.card["data"]["marks"]
            profile = read_profile(self._folder, self.card)
            self._framer = Framer(self.card["data"]["preparation"], profile)
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{self._folder / CARD} is damaged. Copy the folder anew.") from error
        self._skipped = 0

    @property
    def notes(self) -> list[str]:
        """What a reader of the verdicts so far should know."""
        missing = self._framer.detector_error
        notes = [
            "This model was trained on drawn demo faces, and says nothing about photographs."
            if self._is_demo
            else self._framer.profile.note,
            missing and f"Faces could not be looked for. {missing}",
            self._skipped and f"Other files in the folders, skipped: {self._skipped}.",
        ]
        return [note for note in notes if isinstance(note, str) and note]

    def predict(self, path: PathLike, *, explain: PathLike | None = None) -> Prediction:
        """Scores one image or video, and raises UserError if it cannot be read."""
        (result,) = self._results([Path(path)], explain)
        if isinstance(result, Failure):
            raise UserError(f"{result.path}: {result.error}.")
        return result

    def predict_all(
        self, paths: PathLike | Iterable[PathLike], *, explain: PathLike | None = None
    ) -> Iterator[Prediction | Failure]:
        """Scores files and folders, in order. With `explain`, heat maps go into that folder."""
        listing = list_inputs([paths] if isinstance(paths, str | os.PathLike) else paths)
        self._skipped += listing.skipped
        return self._results(listing.entries, explain)

    def _results(
        self, entries: list[Path | Failure], explain: PathLike | None
    ) -> Iterator[Prediction | Failure]:
        if explain is not None:
            Path(explain).mkdir(parents=True, exist_ok=True)
        for batch in self._batches(entries):
            logits = self._logits([seen[1] for seen in batch if not isinstance(seen, Failure)])
            for seen in batch:
                yield seen if isinstance(seen, Failure) else self._result(*seen, logits, explain)

    def _batches(self, entries: list[Path | Failure]) -> Iterator[list[Seen]]:
        batch: list[Seen] = []
        views = 0
        for _, looking in run_ahead(
            self._look, entries, len(entries), None, unit="file", max_threads=8, ahead=2
        ):
            batch.append(seen := looking.result())
            views += 1 if isinstance(seen, Failure) else sum(map(len, seen[1].people))
            if views >= BATCH:
                yield batch
                batch, views = [], 0
        yield batch

    def _look(self, entry: Path | Failure) -> Seen:
        if isinstance(entry, Failure):
            return entry
        try:
            if not is_video(entry):
                return entry, in_image(entry, self._framer)
            from fakeface.prediction.videos import in_video  # an image need not wait for FFmpeg

            return entry, in_video(entry, self._framer)
        except UnreadableFile as error:
            return Failure(str(entry), str(error))
        except OSError as error:
            return Failure(str(entry), str(error.strerror).lower())

    def _logits(self, files: list[Sightings]) -> Logits:
        views = [view for file in files for person in file.people for view in person.values()]
        logits: Logits = {}
        for start in range(0, len(views), BATCH):
            batch = views[start : start + BATCH]
            raw = self._network.logits(np.stack([view.pixels for view in batch]))
            if not np.isfinite(raw).all():
                raise UserError(f"{self._folder} gives scores that are no numbers. Train it anew.")
            logits.update(zip(batch, (raw.astype(float) / self._temperature).tolist(), strict=True))
        return logits

    def _result(
        self, path: Path, sightings: Sightings, logits: Logits, explain: PathLike | None
    ) -> Prediction:
        people = judge(sightings, logits, self._framer.profile.limits)
        prediction = summarise(str(path), people, sightings, logits)
        if explain is None:
            return prediction
        picture = self._heat_map(path, people, logits, is_video=sightings.seconds is not None)
        return replace(prediction, heat_map=str(heat.save(picture, Path(explain), path.name)))

    def _heat_map(
        self, path: Path, people: list[Judged], logits: Logits, *, is_video: bool
    ) -> np.ndarray:
        """Of a video, the frame in which the deciding person looks most fake."""
        frames = deciding(people).views
        number = max(frames, key=lambda number: logits[frames[number]])
        views = [person.views[number] for person in people if number in person.views]
        maps = {view: heat.evidence(view.pixels, self._network.logits) for view in views}
        if not is_video:
            return heat.draw(decode(read_image_file(path)), maps)
        from fakeface.prediction.excerpts import Excerpts  # imports FFmpeg

        (frame,) = Excerpts(path).frames([number])
        return heat.draw(frame, maps)
