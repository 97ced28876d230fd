"""Makes the source NAME from two data sets. Each keeps its split, so no test image is learnt."""

from fakeface import params, paths
from fakeface.data.mix import items_of, merge
from fakeface.data.source import Provenance, Source, write_source
from fakeface.data.splits import SplitSeed, SplitSettings, split_source
from fakeface.disk import require_space
from stages import run


class Union(params.Settings):
    first: str
    second: str


def main(name: str) -> None:
    union, seed = params.load(Union, "union", name), params.load(SplitSeed).split_seed
    items, provenances, size = [], [], 0
    for part in dict.fromkeys((union.first, union.second)):
        source = Source(paths.source(part))
        settings = params.load(SplitSettings, "dataset", part, "split")
        table, summary = split_source(part, source, settings, seed)
        items.append(items_of(part, source, table))
        margin = source.provenance.face_margin
        provenances.append(Provenance(summary["marks"], summary["left_out"], margin))
        size += source.manifest.set_index("path")["length"][table["path"]].sum()
    require_space(paths.source(name), int(size))
    both = (item for part in items for item in part)
    print(f"{name}: {len(write_source(paths.source(name), both, merge(provenances))):,} images")


if __name__ == "__main__":
    run(main)
