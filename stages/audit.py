"""Looks for what would let a model score well on a data set without detecting forgery."""

from fakeface import paths
from fakeface.audit.figures import class_means, probe_chart
from fakeface.audit.leaks import find_leaks
from fakeface.audit.shortcuts import find_shortcuts
from fakeface.audit.summary import describe, headline
from fakeface.data.packed import Packed
from fakeface.data.source import Source
from fakeface.evaluation.result import marked
from fakeface.evaluation.style import save_figure
from fakeface.files import read_json, write_json
from stages import run


def main(dataset: str) -> None:
    packed = Packed(paths.packed(dataset))
    marks = packed.info["marks"]
    audit = find_shortcuts(packed, Source(paths.source(dataset))) | {
        "marks": marks,
        "leaks": find_leaks(packed, read_json(paths.split_summary(dataset))),
    }
    details = paths.details(dataset, "audit")
    write_json(details, audit)
    write_json(paths.metrics(dataset, "audit"), headline(audit))

    title = marked(dataset, marks)
    save_figure(probe_chart(title, audit), paths.plots(dataset, "audit") / "shortcuts.png")
    means = class_means(title, packed)
    save_figure(means, paths.audit_figures(dataset) / "class_means.png", photographs=True)
    print(describe(title, audit, details))


if __name__ == "__main__":
    run(main)
