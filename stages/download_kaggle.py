"""Makes the source NAME from a Kaggle set: a copy under FAKEFACE_DATA, or else a download."""

from fakeface import params, paths
from fakeface.data.copies import find_copy
from fakeface.data.kaggle.importing import KaggleSource, import_set
from fakeface.data.selection import Completeness
from stages import run


def main(name: str) -> None:
    settings = params.load(KaggleSource, "kaggle", name)
    partial_data = params.load(Completeness).partial_data
    copy = find_copy(settings.slug)
    if copy is None:
        from fakeface.data.kaggle.client import fetch_archive  # slow to import

        copy = fetch_archive(settings.slug)
    counts = import_set(copy, settings, partial_data, paths.source(name))["label"].value_counts()
    print(f"{name}: {counts.get('real', 0):,} real and {counts.get('fake', 0):,} fake, from {copy}")


if __name__ == "__main__":
    run(main)
