"""Register a folder of your own images or videos as a data set, and select it."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="what to call the data set")
    parser.add_argument(
        "path",
        metavar="PATH",
        type=Path,
        help="a folder with real/ and fake/ or a CSV in it, or a CSV of path, label and group",
    )
    parser.add_argument(
        "--positive",
        metavar="CLASS",
        help="the class that counts as fake, where the two are 0 and 1 or have other names",
    )
    parser.add_argument(
        "--group-by",
        metavar="HOW",
        help="what must stay in one split: auto (the default), folder, none, or a regular "
        "expression that finds the person in a file's name, such as '^[^_.]+'",
    )
    parser.add_argument(
        "--labels", metavar="FILE", help="the CSV to read, or `folders` to go by folders alone"
    )
    parser.add_argument(
        "--whole",
        dest="crop_faces",
        action="store_const",
        const=False,
        help="keep whole frames and photos, and cut out no faces",
    )
    parser.add_argument(
        "--replace", action="store_true", help="forget the folder and settings that NAME had"
    )


def run(options: argparse.Namespace) -> int:
    from fakeface.data.own.adding import add

    settings = ("labels", "positive", "group_by", "crop_faces")
    given = {name: value for name in settings if (value := getattr(options, name)) is not None}
    add(options.name, options.path, given, options.replace)
    return 0
