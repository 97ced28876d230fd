"""Runs first, because DVC's own word for a mistyped data set is only "No such file"."""

from fakeface import params, paths
from fakeface.files import write_text
from fakeface.selection import Selection
from stages import run


def main() -> None:
    params.load(Selection).require_declared(params.read_yaml(paths.PARAMS))
    # Always the same: depending on it puts this stage first, and reruns nothing.
    write_text(paths.NAMES_CHECKED, "ok\n")


if __name__ == "__main__":
    run(main)
