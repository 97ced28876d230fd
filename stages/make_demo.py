"""Draws the `demo` data set."""

from fakeface import params, paths
from fakeface.data.demo.images import BYTES_PER_IMAGE, DemoImages, demo_images
from fakeface.data.source import Provenance, write_source
from fakeface.disk import require_space
from stages import run


def main() -> None:
    settings = params.load(DemoImages, "demo", "images")
    require_space(paths.source("demo"), settings.count * BYTES_PER_IMAGE)
    write_source(paths.source("demo"), demo_images(settings), Provenance(marks=["demo"]))
    print(f"demo: drew {settings.count} faces, and forged half of them.")


if __name__ == "__main__":
    run(main)
