"""From the scores of a file's views to one verdict."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fakeface.prediction.results import FaceScore, Moment, Prediction, Verdict
from fakeface.prediction.sightings import Sightings
from fakeface.prediction.traits import Limits, differences
from fakeface.prediction.views import View

NEAR_THRESHOLD = (0.35, 0.65)
# One forged face makes a picture fake, and it is real only if every face is.
PRECEDENCE = ("real", "unsure", "fake")
Logits = dict[View, float]  # calibrated


@dataclass(frozen=True)
class Judged:
    """One person."""

    views: dict[int, View]
    probability: float
    verdict: Verdict
    reason: str | None


def judge(sightings: Sightings, logits: Logits, limits: Limits) -> list[Judged]:
    people = []
    for views in sightings.people:
        # A video's score is its mean logit, as in `evaluate`.
        probability = _probability(sum(logits[view] for view in views.values()) / len(views))
        doubts = [*sightings.doubts, *_mostly([view.doubts for view in views.values()])]
        if unlike := _mostly([differences(view.traits, limits) for view in views.values()]):
            doubts.append(f"unlike the training images: {', '.join(unlike)}")
        if NEAR_THRESHOLD[0] < probability < NEAR_THRESHOLD[1]:
            doubts.append("score near the threshold")
        verdict: Verdict = "unsure" if doubts else "fake" if probability > 0.5 else "real"
        people.append(Judged(views, probability, verdict, "; ".join(doubts) or None))
    return people


def deciding(people: list[Judged]) -> Judged:
    return max(people, key=lambda person: (PRECEDENCE.index(person.verdict), person.probability))


def summarise(path: str, people: list[Judged], sightings: Sightings, logits: Logits) -> Prediction:
    faces = [
        FaceScore(tuple(map(round, face.box)), person.probability, person.verdict, person.reason)
        for person in people
        if (face := person.views[min(person.views)].face)
    ]
    moments = sightings.seconds and [
        Moment(round(seconds, 3), number, _probability(max(seen)))
        for number, seconds in sightings.seconds.items()
        if (seen := [logits[person.views[number]] for person in people if number in person.views])
    ]
    main = deciding(people)
    return Prediction(path, main.probability, main.verdict, main.reason, faces, moments or None)


def _probability(logit: float) -> float:
    return round(float(np.exp(-np.logaddexp(0, -logit))), 8)


def _mostly(frames: list[Iterable[str]]) -> list[str]:
    """What is said of more than half of the frames."""
    counts = Counter(word for words in frames for word in words)
    return [word for word, count in counts.items() if 2 * count > len(frames)]
