"""Copies a data set's profile into a model's folder, so that it travels with the model."""

from fakeface import paths
from fakeface.files import read_json, write_json
from stages import run


def main(dataset: str, model: str) -> None:
    write_json(paths.model_profile(dataset, model), read_json(paths.profile(dataset)))


if __name__ == "__main__":
    run(main)
