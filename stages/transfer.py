"""Tries one trained model on the test images of every selected data set."""

from fakeface import params, paths
from fakeface.checks.detector import Detector
from fakeface.checks.outputs import write_check
from fakeface.checks.transfer import transfer
from fakeface.data.source import Source
from fakeface.files import read_json, read_table
from fakeface.selection import Selection
from fakeface.training.settings import DeviceSettings
from stages import run


def main(dataset: str, model: str) -> None:
    detector = Detector(paths.model(dataset, model), params.load(DeviceSettings))
    sets = {
        name: (Source(paths.source(name)), read_table(paths.split_table(name)))
        for name in params.load(Selection).datasets
    }
    found = {name: transfer(detector, *sets[dataset], *other) for name, other in sets.items()}

    marks = {mark for name in sets for mark in read_json(paths.split_summary(name))["marks"]}
    write_check(dataset, f"{model}.transfer", found, found, sorted(marks))


if __name__ == "__main__":
    run(main)
