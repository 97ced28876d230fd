"""The LightFFDNet study, from image files to metrics

Both models at 3, 5 and 10 epochs on `faces140k`, which `FAKEFACE_DATA` must hold; one run a side,
each from a cold start. Ours is `dvc repro` in a new pipeline, and so also imports the copy, looks
for duplicates, audits the data and writes the report. `benchmarks/stock_study.py` is given the same
images in folders, caches them decoded, and trains anew for each number of epochs, as the paper
does.

The gain has two factors. One is fewer epochs, since one run of ours gives all three results. The
other is faster steps less our further work, which is the second row. The paper has 451 training
images a class; with fewer, fixed costs weigh more.
"""

import json
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks import pipeline
from benchmarks.timing import Row, seconds
from fakeface import paths
from fakeface.data.copies import find_copy
from fakeface.data.packed import Packed
from fakeface.data.source import Source
from fakeface.errors import UserError
from fakeface.files import read_json, read_table

DATASET, SLUG = "faces140k", "xhlulu/140k-real-and-fake-faces"
MODELS = ["lightffdnet_v1", "lightffdnet_v2"]


def write_folders(folder: Path) -> pd.DataFrame:
    """The files that the pipeline drew, as the stock script wants them."""
    table = read_table(paths.split_table(DATASET))
    contents = Source(paths.source(DATASET)).contents(table["path"])
    for split, label, path, content in zip(
        table["split"], table["label"], table["path"], contents, strict=True
    ):
        (folder / split / label).mkdir(parents=True, exist_ok=True)
        (folder / split / label / Path(path).name).write_bytes(content)
    return table


def our_results(model: str) -> tuple[float, pd.Series]:
    """The seconds that all trials trained, and the mean test accuracy by epoch."""
    run, labels = paths.run(DATASET, model), Packed(paths.packed(DATASET)).labels("test")
    scores = read_table(run / "scores.csv").query("split == 'test'")
    correct = (scores["logit"] >= 0) == labels[scores["row"]]
    fitting = sum(read_json(run / "timing.json")["train_seconds"]["10"])
    return fitting, correct.groupby(scores["epoch"]).mean()


def percentages(by_epoch: pd.Series) -> str:
    return ", ".join(f"{accuracy:.1%}" for accuracy in by_epoch)


def rows(smoke: bool = False, trials: int = 3, per_class: int = 225) -> Iterator[Row]:
    if find_copy(SLUG) is None:
        raise UserError(f"The headline needs a copy of Kaggle's {SLUG} under FAKEFACE_DATA.")
    size, trials, per_class, test = (32, 1, 8, 4) if smoke else (224, trials, per_class, 129)
    counts = {"train": per_class, "val": -(-per_class // 7), "test": test}
    chosen = {"datasets": [DATASET], "models": MODELS, "epochs": 10, "trials": trials}
    data = {
        "partial_data": True,
        "dataset": {DATASET: {"split": {"per_class": counts}, "resize": {"size": size}}},
        # The default pool, in proportion.
        "kaggle": {DATASET: {"pool": round(max(per_class, test) * 1500 / 451)}},
    }
    printed = []
    with TemporaryDirectory() as scratch:
        root, folders = Path(scratch, "pipeline"), Path(scratch, "images")
        pipeline.create(root, chosen | data)
        ours = seconds(lambda: pipeline.repro(root))
        with chdir(root):
            drawn = write_folders(folders)["split"].value_counts()
            results = {model: our_results(model) for model in MODELS}
            is_partial = "partial" in Packed(paths.packed(DATASET)).info["marks"]
        stock = seconds(
            lambda: printed.append(
                pipeline.python("-m", "benchmarks.stock_study", folders, trials, size)
            )
        )

    runs = pd.DataFrame(map(json.loads, printed[0].splitlines()))
    longest = runs["epochs"] == 10
    once = stock - runs["seconds"][~longest].sum()
    images = (
        f"{drawn['train']:,} training and {drawn['test']:,} test images of {size}×{size}"
        f"{' from a partial copy' * is_partial}; trials: {trials}"
    )
    factors = f"{stock / once:.2f}× from fewer epochs, times {once / ours:.2f}×"
    yield Row("the study", images, "stock Keras script", stock, ours, note=factors)
    training = sum(fitting for fitting, _ in results.values())
    outside = f"{ours - training:.0f} s of ours are not training"
    yield Row(
        "at equal epochs",
        "the same",
        "the script, less its runs of 3 and 5",
        once,
        ours,
        note=outside,
    )
    for model, (fitting, accuracies) in results.items():
        own = runs["model"] == model
        theirs = percentages(runs[own].groupby("epochs")["accuracy"].mean())
        yield Row(
            f"`{model}`, training alone",
            "the same, 10 epochs",
            "the script's `fit`",
            runs["fitting"][own & longest].sum(),
            fitting,
            note=f"test accuracy at 3, 5 and 10 epochs: stock {theirs}; "
            f"ours {percentages(accuracies)}",
        )
