"""Every path of a pipeline, relative to its root. dvc.yaml spells the same ones."""

from pathlib import Path

PARAMS = Path("params.yaml")
NAMES_CHECKED = Path("data/names_checked")
SOURCES = Path("data/sources")
REPORT = Path("report")
STUDIES = Path("studies")


def videos(name: str) -> Path:
    return Path("data/videos", name)


def source(dataset: str) -> Path:
    return SOURCES / dataset


def listing(dataset: str) -> Path:
    """The fingerprint of a user's folder."""
    return SOURCES / f"{dataset}.listing"


def added_source(dataset: str) -> Path:
    """Where the source that `fakeface add` has made waits for the pipeline."""
    return SOURCES / f"{dataset}.added"


def split_table(dataset: str) -> Path:
    return Path("data/splits", f"{dataset}.csv")


def split_summary(dataset: str) -> Path:
    return Path("data/splits", f"{dataset}.json")


def packed(dataset: str) -> Path:
    return Path("data/packed", dataset)


def model(dataset: str, name: str) -> Path:
    return Path("data/models", dataset, name)


def profile(dataset: str) -> Path:
    return Path("data/packed", f"{dataset}.profile.json")


def model_profile(dataset: str, name: str) -> Path:
    return model(dataset, name) / "profile.json"


def run(dataset: str, name: str) -> Path:
    """Per-image scores, learning history and times of one training run."""
    return Path("data/runs", dataset, name)


def checkpoint(dataset: str, name: str) -> Path:
    """No stage's output, because DVC wipes those before a run."""
    return Path("data/checkpoints", dataset, name)


def details(dataset: str, name: str) -> Path:
    """All that is known of `name`: a model, `audit`, or `<model>.<check>`."""
    return Path("data/details", dataset, f"{name}.json")


def metrics(dataset: str, name: str) -> Path:
    """The headline figures of `name`."""
    return Path("metrics", dataset, f"{name}.json")


def plots(dataset: str, name: str) -> Path:
    return Path("plots", dataset, name)


def audit_figures(dataset: str) -> Path:
    """Outside plots/, and so outside git, because they are made of the images."""
    return Path("data/audits", dataset)


def study_pipeline(name: str) -> Path:
    return Path(".studies", name)
