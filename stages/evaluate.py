"""Computes one run's metrics, plots and card from its per-image scores."""

from fakeface import paths
from fakeface.data.packed import Packed
from fakeface.evaluation.curves import curves
from fakeface.evaluation.evaluate import evaluate
from fakeface.evaluation.figures import learning_figure, scores_figure
from fakeface.evaluation.run import Run
from fakeface.evaluation.style import save_figure
from fakeface.files import read_json, write_json, write_table, write_text
from fakeface.report.card import card_markdown
from stages import run


def main(dataset: str, model: str) -> None:
    trained = Run(
        paths.run(dataset, model), paths.model(dataset, model), Packed(paths.packed(dataset))
    )
    result = evaluate(dataset, model, trained, read_json(paths.details(dataset, "audit")))
    write_json(paths.metrics(dataset, model), result.headline())
    write_json(paths.details(dataset, model), vars(result))
    write_text(paths.model(dataset, model) / "card.md", card_markdown(result))

    plots, points = paths.plots(dataset, model), curves(trained, result)
    for name, table in points.items():
        write_table(plots / f"{name}.csv", table)
    save_figure(learning_figure(result), plots / "learning.png")
    save_figure(scores_figure(result, points), plots / "test.png")

    print(result.title, result.score_sentence(), *result.shortcut_warning(), sep="\n  ")


if __name__ == "__main__":
    run(main)
