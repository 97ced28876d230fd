"""All that is known of one model on one data set, and the words that must go with it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

# Each mark's short name, and what it means for a figure that carries it.
MARKS = {
    "demo": ("demo data", "The faces are drawn by a program. The scores say nothing of real ones."),
    "partial": ("partial copy", "The copy holds fewer files than the published data set."),
    "leaky_split": (
        "leaky split",
        "Frames of one video are on both sides of the split, so the scores are too high.",
    ),
    "random_weights": (
        "random initial weights",
        "The model did not start from the ImageNet weights that it normally has.",
    ),
}
HEADLINE = (
    "accuracy",
    "balanced_accuracy",
    "precision",
    "recall",
    "f1",
    "roc_auc",
    "pr_auc",
    "calibration_error",
    "equal_error_rate",
    "detection_at_1pct",
)


@dataclass(frozen=True)
class Result:
    """The content of data/details/<dataset>/<model>.json. docs/metrics.md describes each field."""

    dataset: str
    model: str
    marks: list[str]
    card: dict[str, Any]
    timing: dict[str, Any]
    history: dict[str, list[float]]
    epochs: dict[str, dict[str, Any]]
    shortcut: dict[str, Any]
    videos: dict[str, Any] | None
    methods: dict[str, dict[str, Any]]
    correct: list[float]
    groups: list[int]

    @property
    def last(self) -> dict[str, Any]:
        return self.epochs[str(self.card["epochs"])]

    @property
    def test(self) -> dict[str, Any]:
        return self.last["test"]

    @property
    def data(self) -> dict[str, Any]:
        return self.card["data"]

    @property
    def hardware(self) -> str:
        return "{hardware} ({device}, {precision})".format(**self.timing)

    @property
    def title(self) -> str:
        return marked(f"{self.model} on {self.dataset}", self.marks)

    def headline(self) -> dict[str, Any]:
        """The few figures that belong in a review, with no list and no time among them."""
        test = {name: self.test[name] for name in HEADLINE}
        if self.videos:
            test["video_accuracy"] = self.videos["accuracy"]
        headline = {
            "marks": ", ".join(self.marks),
            "test": {name: value and round(value, 4) for name, value in test.items()}
            | {"fingerprint": self.data["test_fingerprint"]},
            "val": {"accuracy": round(self.last["val"]["accuracy"], 4)},
            "best_shortcut": {
                "accuracy": round(self.shortcut["accuracy"], 4),
                "beaten": self.shortcut["beaten"],
            },
            "left_out": self.data["left_out"],
        }
        return {name: value for name, value in headline.items() if value}

    def score_sentence(self) -> str:
        low, high = self.test["accuracy_interval"]
        return (
            f"Test accuracy {self.test['accuracy']:.2%} (95% interval {low:.2%} to {high:.2%}). "
            f"Best shortcut {self.shortcut['accuracy']:.2%} ({self.shortcut['name']})."
        )

    def shortcut_warning(self) -> list[str]:
        """One sentence, or none where the model beats the best shortcut."""
        if self.shortcut["beaten"]:
            return []
        return [
            f"{self.model} does not clearly beat the {self.shortcut['name']} shortcut on "
            f"{self.dataset} ({self.test['accuracy']:.2%} against "
            f"{self.shortcut['accuracy']:.2%}), so its score does not show that it detects forgery."
        ]


def mark_names(marks: Iterable[str]) -> str:
    return ", ".join(MARKS[mark][0] for mark in marks)


def marked(text: str, marks: Iterable[str]) -> str:
    names = mark_names(marks)
    return f"{text} ({names})" if names else text


def mark_meanings(marks: Iterable[str]) -> list[str]:
    return [f"{MARKS[mark][0].capitalize()}: {MARKS[mark][1]}" for mark in dict.fromkeys(marks)]
