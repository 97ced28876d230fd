"""Create a pipeline in a folder, with git and DVC set up."""

import argparse
import os
import shlex
import shutil
import sys
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="DIR", help="new or existing; nothing in it is overwritten"
    )


def run(options: argparse.Namespace) -> int:
    from fakeface.project.creation import create

    root = options.folder.expanduser()
    print(create(root))
    print(f"\nNext:\n  cd {shlex.quote(str(root.resolve()))}")
    scripts = Path(sys.executable).parent
    # The stages call `python`, and pipx or a full path leaves this one off the PATH.
    if Path(shutil.which("python") or "python").parent != scripts:
        print(f'  export PATH={shlex.quote(str(scripts))}{os.pathsep}"$PATH"  # in each new shell')
    print("  dvc repro")
    return 0
