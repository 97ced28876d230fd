"""Score images, videos and folders with a trained model."""

import argparse
import sys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR", help="such as data/models/<dataset>/<model>")
    parser.add_argument("paths", metavar="PATH", nargs="+", help="an image, a video or a folder")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a line of JSON for each file")
    form.add_argument("--csv", action="store_true", help="print CSV")
    parser.add_argument("--explain", metavar="DIR", help="write a heat map of each file into DIR")
    parser.epilog = "The exit status is 1 if a file could not be scored, whatever the verdicts."


def run(options: argparse.Namespace) -> int:
    from fakeface.prediction import output
    from fakeface.prediction.detector import Detector
    from fakeface.prediction.results import Failure

    detector = Detector(options.model)
    results = detector.predict_all(options.paths, explain=options.explain)
    if options.json:
        show = output.print_json
    elif options.csv:
        show = output.print_csv
        output.print_csv_header()
    else:
        show = output.print_table
        output.print_table_header()
    failed = False
    for result in results:
        show(result)
        sys.stdout.flush()
        failed |= isinstance(result, Failure)
    for note in detector.notes:
        print("Note:", "\n".join(map(output.printable, note.split("\n"))), file=sys.stderr)
    return int(failed)
