"""Times each feature beside its usual alternative, and writes the tables to a page."""

import argparse
import multiprocessing
import sys
from pathlib import Path

from benchmarks.page import PARTS, run_part


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    add("--page", type=Path, help="to write to; by default docs/benchmarks.md")
    add("--smoke", action="store_true", help="tiny inputs, and no page unless --page names one")
    add("--models", nargs="+", metavar="MODEL", help="of baselines, inference and predict")
    add("--trials", type=positive, help="of the headline")
    add("--per-class", type=positive, help="training images of the headline and whole_runs")
    add("--footage", type=Path, help="a video to make the clips of frames from, not a drawing")
    options = {name: value for name, value in vars(parser.parse_args()).items() if value}
    parts = options.pop("parts", PARTS)
    if unknown := [name for name in parts if name not in PARTS]:
        parser.error(f"{unknown[0]} is not a part. Choose from: {', '.join(PARTS)}")
    page = options.pop("page", None if "smoke" in options else Path("docs/benchmarks.md"))

    failed = []
    for name in parts:  # a fresh process each, so that none inherits another's memory or threads
        process = multiprocessing.get_context("spawn").Process(
            target=run_part, args=(name, options, page and page.absolute())
        )
        process.start()
        process.join()
        if process.exitcode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
