"""Write a trained model as a TensorFlow SavedModel and for LiteRT."""

import argparse
from pathlib import Path

FORMATS = ("savedmodel", "litert")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL_DIR", help="such as data/models/<dataset>/<model>"
    )
    parser.add_argument("folder", type=Path, metavar="OUT_DIR", help="a new or empty folder")
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="write only this one (default: both)"
    )


def run(options: argparse.Namespace) -> int:
    from fakeface.export.folder import export

    formats = [options.format] if options.format else FORMATS
    print(export(options.model.expanduser(), options.folder.expanduser(), formats))
    return 0
