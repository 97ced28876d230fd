"""Deals a data set's images into training, validation and test."""

from fakeface import params, paths
from fakeface.data.source import Source
from fakeface.data.splits import SplitSeed, SplitSettings, split_source
from fakeface.data.tally import describe
from fakeface.files import write_json, write_table
from stages import run


def main(dataset: str) -> None:
    settings = params.load(SplitSettings, "dataset", dataset, "split")
    seed = params.load(SplitSeed).split_seed
    table, summary = split_source(dataset, Source(paths.source(dataset)), settings, seed)
    write_table(paths.split_table(dataset), table)
    write_json(paths.split_summary(dataset), summary)

    print(describe(dataset, summary["counts"], summary["left_out"]))
    if summary["not_drawn"]:
        print(f"  Not drawn, because of `balance` or `per_class`: {summary['not_drawn']}")
    if copies := summary["duplicates"]["identical"] + summary["duplicates"]["near"]:
        print(f"  Copies found: {copies}, listed in {paths.split_summary(dataset)}")
    if settings.leak_frames:
        print("  Frames of one video lie in several splits: every result is marked leaky_split.")


if __name__ == "__main__":
    run(main)
