"""Compares the selected models on the selected data sets, beside the papers' figures."""

from fakeface import params, paths
from fakeface.report.write import write_report
from fakeface.selection import Selection
from stages import run


def main() -> None:
    print(write_report(params.load(Selection).cells(), paths.REPORT))
    print(f"\nThe whole report: {paths.REPORT / 'report.html'}")


if __name__ == "__main__":
    run(main)
