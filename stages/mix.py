"""Makes the source NAME from the real images of one source and the fakes of another."""

from fakeface import params, paths
from fakeface.data.mix import Mix, write_mix
from fakeface.data.selection import Completeness
from fakeface.data.source import Source
from fakeface.errors import UserError
from stages import run


def main(name: str) -> None:
    mix = params.load(Mix, "mix", name)
    partial_data = params.load(Completeness).partial_data
    sources = {}
    for part in dict.fromkeys((mix.real, mix.fake)):
        if part == name or not paths.source(part).is_dir():
            raise UserError(
                f"mix.{name} names '{part}', which is not another source in "
                f"{paths.SOURCES}. Name an entry under folder, kaggle, video, mix or union."
            )
        sources[part] = Source(paths.source(part))
    counts = write_mix(mix, sources, partial_data, paths.source(name))["label"].value_counts()
    print(
        f"{name}: {counts['real']:,} real from {mix.real}, {counts['fake']:,} fake from {mix.fake}"
    )


if __name__ == "__main__":
    run(main)
