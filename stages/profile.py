"""Measures what a data set's training images are like, so that `predict` can tell what is not."""

from fakeface import paths
from fakeface.data.packed import Packed
from fakeface.data.source import Source
from fakeface.files import write_json
from fakeface.prediction.profiling import measure_profile
from stages import run


def main(dataset: str) -> None:
    profile = measure_profile(Packed(paths.packed(dataset)), Source(paths.source(dataset)))
    write_json(paths.profile(dataset), profile)


if __name__ == "__main__":
    run(main)
