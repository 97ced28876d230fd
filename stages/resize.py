"""Resizes a data set's images into one packed array per split."""

from fakeface import params, paths
from fakeface.data.packing import pack
from fakeface.data.preparation import Preparation
from fakeface.data.source import SkipUnreadable, Source
from fakeface.data.tally import describe
from fakeface.files import read_json, read_table
from stages import run


def main(dataset: str) -> None:
    preparation = params.load(Preparation, "dataset", dataset, "resize")
    info = pack(
        paths.packed(dataset),
        Source(paths.source(dataset)),
        read_table(paths.split_table(dataset)),
        read_json(paths.split_summary(dataset)),
        preparation,
        params.load(SkipUnreadable).skip_unreadable,
    )
    print(describe(dataset, info["counts"], info["left_out"]))


if __name__ == "__main__":
    run(main)
