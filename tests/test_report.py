import os
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from conftest import run_stage, set_params
from markdown_it import MarkdownIt
from markupsafe import escape
from synthetic_runs import write_checks, write_dataset, write_run

from fakeface import paths
from fakeface.data.packed import Packed
from fakeface.errors import UserError
from fakeface.evaluation.evaluate import evaluate
from fakeface.evaluation.run import Run
from fakeface.files import read_json, write_json
from fakeface.report.table import Column, Table, spreadsheet
from fakeface.report.write import write_report

ODD_NAME = "=1+1 <b>*a*|[x](y) $^_$ & 5%"
ODD_METHOD = "@<script>document.title='ran'</script>"
RUNS = {
    ("faces140k", "lightffdnet_v1"): {"skill": 1.5},
    ("faces140k", "lightffdnet_v2"): {"skill": 1.5},
    ("faces140k", "resnet50"): {"skill": 6, "trials": 1},
    ("faces140k", "mobilenet_v2_transfer"): {"skill": 0, "epochs": (10,)},
    (ODD_NAME, "vgg16"): {"epochs": (2,), "initial_weights": "random"},
}
NOT_RUN = {
    "alexnet": "no weights",
    "faces140k/vgg19": "too slow",
    "ffpp_photos/mobilenet_v2_transfer": "no videos",
}


def write_details(dataset, model, **options):
    write_run(dataset, model, **options)
    run = Run(paths.run(dataset, model), paths.model(dataset, model), Packed(paths.packed(dataset)))
    result = evaluate(dataset, model, run, read_json(paths.details(dataset, "audit")))
    write_json(paths.details(dataset, model), vars(result))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    root = tmp_path_factory.mktemp("study")
    with chdir(root):
        write_dataset("faces140k", marks=["partial"])
        write_dataset(ODD_NAME, frames=5, methods=(ODD_METHOD, "FaceSwap"))
        for cell, options in RUNS.items():
            write_details(*cell, **options)
            write_checks(*cell, tested=["faces140k", ODD_NAME])
    write_report(dict.fromkeys(RUNS, ("robustness", "transfer")), root / "out", NOT_RUN, root)
    return root / "out"


def table(folder, name):
    return pd.read_csv(folder / f"tables/{name}.csv").set_index("Model")


def test_our_figures_stand_beside_the_papers(study):
    ours = read_json(study.parent / paths.details("faces140k", "lightffdnet_v1"))["epochs"]
    validation = table(study, "faces140k/validation").loc["lightffdnet_v1"]
    test = table(study, "faces140k/test").loc["lightffdnet_v1"]
    for epoch in ("3", "5", "10"):
        assert validation[f"Epoch {epoch} (%)"] == round(100 * ours[epoch]["val"]["accuracy"], 2)
        assert validation[f"Time to {epoch} (s)"] == 4 * int(epoch)
        assert test[f"Epoch {epoch} (%)"] == round(100 * ours[epoch]["test"]["accuracy"], 2)
    assert validation[["Paper's at 3 (%)", "Paper's at 10 (%)"]].tolist() == [75.64, 70.51]
    assert test[["Paper's at 10 (%)", "Best shortcut (%)"]].tolist() == [69.9, 60]
    assert test["Notes"] == "partial copy"
    for name in ("report.md", "report.html", "tables/tables.tex"):
        text = (study / name).read_text(encoding="utf-8")
        assert "Their precision column is really recall" in text
        assert "Test CPU, 2 cores" in text
        assert "transfer does not clearly beat the thumbnail shortcut" in text
        assert "resnet50 does not clearly beat" not in text


def test_absent_models_say_why(study):
    test = table(study, "faces140k/test")
    assert test["Notes"][["alexnet", "vgg19", "darknet53"]].tolist() == [
        "not run: no weights",
        "not run: too slow",
        "not run: not selected",
    ]
    assert test["Epoch 10 (%)"].notna().sum() == 4
    last = table(study, "summary").iloc[-1]
    assert (last["Paper's (%)"], last["Notes"]) == (90.21, "not run: no videos")


def test_paired_test_names_the_models_that_are_alike(study):
    alike = table(study, "faces140k/paired")["Cannot be told apart from"]
    assert alike["resnet50"] == "no other"
    assert alike["lightffdnet_v1"].startswith("lightffdnet_v2 (p = ")


def test_checks_are_tabled(study):
    assert pd.read_csv(study / "tables/faces140k/leaks.csv")["Near copies"].tolist() == [2]
    jpeg = table(study, "faces140k/robustness").loc["resnet50"].query("Degradation == 'jpeg'")
    assert jpeg["Accuracy (%)"].tolist() == [80, 70, 60]
    transfer = table(study, "transfer").loc["vgg16"]
    assert pd.isna(transfer["% on faces140k (partial copy)"])
    assert transfer["Images left out as seen"] == "120 of faces140k"


def test_a_formula_after_a_semicolon_stays_text():
    assert Table("name", "Title", [{Column("Method"): "a;=1+1"}]).csv() == "Method\na;'=1+1\n"


def test_names_stay_text(study):
    rendered = MarkdownIt().enable("table").render((study / "report.md").read_text("utf-8"))
    for page in (rendered, (study / "report.html").read_text("utf-8")):
        assert f"<td>{escape(ODD_NAME)}</td>" in page
        assert "<script" not in page
    assert table(study, "summary").loc["vgg16", "Data set"] == f"'{ODD_NAME}"
    assert table(study, f"{ODD_NAME}/methods")["Method"].iloc[0] == f"'{ODD_METHOD}"


def test_a_cell_cannot_break_out_of_its_row():
    odd = Table("odd", "Odd", [{Column("Name"): "[a]\\input{x}\n\x1b%"}])
    assert r"{[}a]\textbackslash{}input\{x\}  \% \\" in odd.latex()
    assert odd.text().splitlines() == ["Name", r"[a]\input{x}  %"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(study, tmp_path):
    shutil.copy(study / "tables/tables.tex", tmp_path)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{tables}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_page_shows_in_a_browser_with_no_file_beside_it(study, tmp_path):
    page = Path(shutil.copy(study / "report.html", tmp_path))
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert "<title>Fake-face detection results</title>" in shown
    assert shown.count("<img") == shown.count('src="data:image/png') == len([*study.rglob("*.png")])
    assert shown.count("<table") == len([*study.rglob("*.csv")])


def test_stage_reports_only_the_selection_and_repeats_itself(study, workspace):
    shutil.copytree(study.parent / "data/details", "data/details")
    shutil.copytree(study, "report")
    set_params({"datasets": ["faces140k"], "models": ["resnet50"]})

    done = run_stage("report")

    assert done.returncode == 0, done.stderr
    assert "resnet50" in done.stdout and "86.05" in done.stdout
    assert "lightffdnet_v1" not in done.stdout
    write_report({("faces140k", "resnet50"): []}, Path("again"))
    first, again = (
        {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.*")}
        for folder in ("report", "again")
    )
    assert first == again


def test_what_cannot_be_reported_is_refused(workspace):
    write_dataset("d")
    write_details("d", "first")
    with pytest.raises(UserError, match=r"first\.transfer\.json is missing"):
        write_report({("d", "first"): ["transfer"]}, Path("report"))

    write_dataset("d", per_class=61)
    write_details("d", "second")
    with pytest.raises(UserError, match="different test sets"):
        write_report({("d", "first"): [], ("d", "second"): []}, Path("report"))

    set_params({"checks": ["robust"]})
    done = run_stage("report")
    assert "'robustness' or 'transfer'" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("space", ["", " ", "\t", "\r\n"])
def test_a_formula_after_any_white_space_stays_text(space):
    assert spreadsheet(f"{space}=1+1") == f"'{space}=1+1"
