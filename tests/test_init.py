"""`fakeface init` among files and repositories that exist. test_package.py runs what it makes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

from fakeface.cli.main import COMMANDS, main


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A user with no git identity, in an empty folder."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("FAKEFACE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True).strip()


def repository(ignored):
    Path(".gitignore").write_text(ignored)
    git("init", "--quiet")
    git("add", ".")
    git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "Mine")


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


def fakeface(*arguments, folder="."):
    command = [sys.executable, "-P", "-m", "fakeface", *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_git_identity_is_kept_and_a_missing_part_is_supplied():
    git("config", "--global", "user.name", "Ada")
    assert main(["init", "."]) == 0
    assert git("log", "--format=%an %ae") == "Ada fakeface@localhost"


def test_a_new_pipeline_is_committed_and_init_can_be_repeated():
    assert main(["init", "a b/né"]) == 0
    Path("a b/né/dvc.yaml").unlink()
    assert main(["init", "a b/né"]) == 0
    assert git("-C", "a b/né", "status", "--short") == ""
    assert git("-C", "a b/né", "log", "--format=%s") == "Add a pipeline"


@pytest.mark.parametrize("name", ["params.yaml", "data", "stages/train.py"])
def test_a_file_in_the_way_stops_it_before_any_change(name, capsys):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("mine")
    assert main(["init", "."]) == 1
    assert name in capsys.readouterr().err
    assert contents() == {Path(name): b"mine"}


def test_an_existing_repository_keeps_its_history_and_settings():
    repository("*.log")
    Path(".dvc").mkdir()
    Path(".dvc/config").write_text("[core]\nautostage = true\n")
    assert main(["init", "."]) == 0
    assert git("log", "--format=%s") == "Mine"
    assert "dvc.yaml" in git("ls-files").split()
    assert git("check-ignore", "a.log", "data/sources/a").split() == ["a.log", "data/sources/a"]
    assert Path(".dvc/config").read_text() == "[core]\nautostage = true\n"
    assert "analytics = false" in Path(".dvc/config.local").read_text()


@pytest.mark.parametrize(("ignored", "own_repository"), [("*.log", False), ("data/", True)])
def test_a_subfolder_joins_a_repository_that_would_track_it(ignored, own_repository):
    repository(ignored)
    assert main(["init", "sub"]) == 0
    assert Path("sub/.git").exists() == own_repository
    assert "data/dvc.yaml" in git("-C", "sub", "ls-files").split()


def test_a_repository_that_ignores_the_pipeline_is_left_alone(capsys):
    repository("data/")
    before = contents()
    assert main(["init", "."]) == 1
    assert "Git ignores data/dvc.yaml" in capsys.readouterr().err
    assert contents() == before


def test_commands_run_a_pipelines_own_code_only_if_this_user_made_it():
    assert main(["init", "mine"]) == 0
    Path("mine/fakeface/__main__.py").write_text("print('own code')")
    Path("mine/fakeface/models/new.py").touch()
    assert fakeface("export", "model", "out", folder="mine/data").stdout == "own code\n"
    assert fakeface("export", "mine/data/model", "out").stdout == "own code\n"

    shutil.copytree("mine", "theirs")
    done = fakeface("export", "model", "out", folder="theirs")
    assert done.stdout == ""
    assert "if you trust it" in done.stderr
    assert "no readable card.json" in done.stderr


@pytest.mark.parametrize("command", [(), *((name,) for name in COMMANDS)])
def test_help_imports_only_the_standard_library(command):
    script = (
        "import atexit, sys; before = set(sys.modules);"
        "atexit.register(lambda: print(*set(sys.modules) - before, file=sys.stderr));"
        "from fakeface.cli.main import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *command, "--help"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout.startswith(" ".join(("usage: fakeface", *command)))
    imported = {name.partition(".")[0] for name in done.stderr.split()}
    assert imported - sys.stdlib_module_names == {"fakeface"}
