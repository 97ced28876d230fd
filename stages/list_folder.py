"""Notes whether any file under folder.NAME has changed, far faster than DVC could."""

from fakeface import params, paths
from fakeface.data.own.listing import Place, fingerprint
from fakeface.files import write_text
from stages import run


def main(name: str) -> None:
    write_text(paths.listing(name), fingerprint(params.load(Place, "folder", name)))


if __name__ == "__main__":
    run(main)
