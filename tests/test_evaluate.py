from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import run_stage
from sklearn.metrics import roc_auc_score
from synthetic_runs import write_dataset, write_run

from fakeface import paths
from fakeface.data.packed import Packed
from fakeface.errors import UserError
from fakeface.files import read_json, write_json
from stages import evaluate

pytestmark = pytest.mark.usefixtures("workspace")
SCORES = paths.run("d", "m") / "scores.csv"


def evaluated():
    evaluate.main("d", "m")
    return read_json(paths.metrics("d", "m")), read_json(paths.details("d", "m"))


def tracked_files():
    found = [*Path("metrics").rglob("*.*"), *Path("plots").rglob("*.*")]
    return {path.name: path.read_bytes() for path in found}


def set_logits(logits):
    scores = pd.read_csv(SCORES)
    scores.assign(logit=np.asarray(logits, dtype=float)[scores["row"]]).to_csv(SCORES, index=False)


def test_headline_is_the_mean_over_trials_of_the_last_epoch():
    write_dataset("d")
    write_run("d", "m")
    scores = pd.read_csv(SCORES).query("split == 'test' and epoch == 10")
    logits = scores.pivot(index="trial", columns="row", values="logit").to_numpy()
    labels = Packed(paths.packed("d")).labels("test")
    accuracies = ((logits >= 0) == labels).mean(axis=1)

    headline, details = evaluated()

    test = headline["test"]
    assert test["accuracy"] == round(accuracies.mean(), 4)
    assert test["roc_auc"] == round(np.mean([roc_auc_score(labels, row) for row in logits]), 4)
    assert set(headline) == {"test", "val", "best_shortcut"}
    assert list(details["epochs"]) == ["3", "5", "10"]
    last = details["epochs"]["10"]["test"]
    assert last["accuracy_interval"][0] < test["accuracy"] < last["accuracy_interval"][1]
    assert last["spread"]["accuracy"] == pytest.approx(accuracies.std(ddof=1))
    assert np.trace(last["confusion"]) / 120 == pytest.approx(accuracies.mean())
    roc = pd.read_csv("plots/d/m/roc.csv")
    area = np.trapezoid(roc["recall"], roc["false_alarm_rate"])
    assert area == pytest.approx(test["roc_auc"], abs=0.01)


def test_tracked_files_depend_on_neither_times_nor_row_order_nor_matplotlibrc():
    write_dataset("d")
    write_run("d", "m")
    evaluated()
    before = tracked_files()
    write_run("d", "m", seconds=99)
    pd.read_csv(SCORES, dtype=str).sample(frac=1, random_state=0).to_csv(SCORES, index=False)
    Path("matplotlibrc").write_text("axes.facecolor: pink\n")

    done = run_stage("evaluate", "d", "m", PYTHONPROFILEIMPORTTIME="1")

    assert done.returncode == 0
    assert len(before) == 9
    assert tracked_files() == before
    assert "tensorflow" not in done.stderr


def test_videos_and_methods_are_scored_apart():
    write_dataset("d", per_class=20, frames=5)
    write_run("d", "m", trials=1, epochs=(10,))
    # Fakes come first, and alternate by clip: one sure frame carries a Deepfakes clip.
    set_logits(([9, -1, -1, -1, -1] + [-1] * 5) * 2 + [-2] * 20)

    headline, details = evaluated()

    assert headline["test"]["accuracy"] == 22 / 40
    assert headline["test"]["video_accuracy"] == 6 / 8
    assert headline["left_out"] == {"frames_without_face": 7}
    caught = {
        name: (method["recall"], method["videos"]["recall"])
        for name, method in details["methods"].items()
    }
    assert caught == {"Deepfakes": (0.2, 1), "FaceSwap": (0, 0)}
    assert set(pd.read_csv("plots/d/m/accuracy.csv")["split"]) == {"train", "val", "test"}


@pytest.mark.parametrize(("shortcut", "beaten"), [(0.6, True), (0.98, False), (1, False)])
def test_a_model_beats_a_shortcut_only_by_more_than_chance(shortcut, beaten, capsys):
    write_dataset("d", shortcut=shortcut)
    write_run("d", "m", skill=20)

    headline, _ = evaluated()

    assert headline["test"]["accuracy"] == 1
    assert headline["best_shortcut"]["beaten"] is beaten
    for text in (capsys.readouterr().out, Path("data/models/d/m/card.md").read_text()):
        assert f"Best shortcut {headline['best_shortcut']['accuracy']:.2%}" in text
        assert ("does not clearly beat the thumbnail shortcut" in text) is not beaten


def test_marks_are_on_every_output(capsys):
    write_dataset("d", marks=["partial"])
    write_run("d", "m", initial_weights="random")

    headline, _ = evaluated()

    assert headline["marks"] == "partial, random_weights"
    for text in (capsys.readouterr().out, Path("data/models/d/m/card.md").read_text()):
        assert "partial copy, random initial weights" in text
    plots = [name for name in tracked_files() if name != "m.json"]
    before = tracked_files()
    write_run("d", "m")
    evaluated()
    assert [name for name in plots if tracked_files()[name] != before[name]] == plots


def test_a_model_that_calls_everything_real_has_no_precision_and_small_plots():
    write_dataset("d", per_class=3000)
    write_run("d", "m", trials=1, epochs=(1,))
    set_logits(np.random.default_rng(0).uniform(-9, -1, 6000))

    headline, _ = evaluated()

    assert (headline["test"]["precision"], headline["test"]["recall"]) == (None, 0)
    assert max(path.stat().st_size for path in Path("plots").rglob("*.csv")) < 2000


def test_scores_that_do_not_fit_are_refused():
    write_dataset("d")
    write_run("d", "m")
    set_logits([np.nan] * 120)
    with pytest.raises(UserError, match=r"diverged.*model\.m\.learning_rate"):
        evaluated()

    write_run("d", "m")
    pd.read_csv(SCORES).iloc[:-1].to_csv(SCORES, index=False)
    with pytest.raises(UserError, match="does not score each of the 120 test images"):
        evaluated()

    write_run("d", "m")
    audit = read_json(paths.details("d", "audit"))
    audit["shortcuts"]["thumbnail"]["correct"].pop()
    write_json(paths.details("d", "audit"), audit)
    with pytest.raises(UserError, match="audit of 'd' is of another test set"):
        evaluated()

    write_dataset("d", per_class=61)
    with pytest.raises(UserError, match="scored on another test set"):
        evaluated()
