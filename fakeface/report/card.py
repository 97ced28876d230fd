"""A trained model's card, for people to read."""

from fakeface.evaluation.result import Result, mark_meanings
from fakeface.report import score_tables as scores
from fakeface.report.table import Column, Table, markdown

LIMITS = (
    "These scores hold for images like this data set's. Another generator, camera or compression "
    "can lower them to chance. Do not use the model alone to judge a person or an image."
)


def card_markdown(result: Result) -> str:
    sentences = [result.score_sentence(), *result.shortcut_warning(), *mark_meanings(result.marks)]
    tables = [
        _facts(result),
        _by_epoch(result),
        scores.confusion_table([result]),
        scores.video_table([result]),
        scores.method_table([result]),
        scores.calibration_table([result]),
        scores.cost_table([result]),
    ]
    blocks = [
        f"# {markdown(result.title)}",
        *map(markdown, [*sentences, LIMITS]),
        *(table.markdown() for table in tables if table.rows),
    ]
    return "\n\n".join(blocks) + "\n"


def _facts(result: Result) -> Table:
    card, data = result.card, result.data
    facts = {
        **{f"Images, {split}": counts for split, counts in data["counts"].items()},
        "Left out": data["left_out"] or "nothing",
        "Test fingerprint": data["test_fingerprint"],
        "Input": data["preparation"],
        "Initial weights": card["initial_weights"] or "random, as the model is designed",
        "Settings": card["settings"],
        "Training": {name: card[name] for name in ("epochs", "trials", "seed")},
        "Saved weights": "the first trial's, after its last epoch",
        "Calibration temperature": f"{card['temperature']:.3g}",
        "Format version": card["format_version"],
    }
    rows = [{Column("Fact"): name, Column("Value"): _words(value)} for name, value in facts.items()]
    return Table("facts", "How it was made", rows)


def _by_epoch(result: Result) -> Table:
    rows = [
        {
            Column("Epoch", 0): int(epoch),
            Column("Split"): split,
            scores.ACCURACY: found[split]["accuracy"],
            scores.INTERVAL: found[split]["accuracy_interval"],
            scores.SPREAD: found[split]["spread"]["accuracy"],
        }
        | scores.class_scores(found[split])
        for epoch, found in result.epochs.items()
        for split in ("val", "test")
    ]
    return Table("epochs", "Scores, as means over trials, with fake as the positive class", rows)


def _words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {item}" for name, item in value.items() if item is not None)
    return str(value)
