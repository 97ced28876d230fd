"""DVC's own files, as a kill or a full disk leaves them."""

import shutil

import pytest
from conftest import ROOT
from dvc.repo import Repo
from test_pipeline import ran, sh

from fakeface.errors import UserError
from stages.repair import repair

STAGES = """stages:
  first: {cmd: echo é > a, outs: [a]}
  second: {cmd: cp a b, deps: [a], outs: [b]}
  third: {cmd: cp b c, deps: [b], outs: [c]}
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    root = tmp_path_factory.mktemp("repair")
    (root / ".dvc").mkdir()
    shutil.copy(ROOT / ".dvc/config", root / ".dvc")
    (root / "dvc.yaml").write_text(STAGES, "utf-8")
    sh(root, "git", "init")
    sh(root, "dvc", "repro")
    return root


@pytest.fixture
def root(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "pipeline")


def test_make_repro_goes_on_after_both_locks_were_cut_short(root):
    for name in ("stages", "fakeface"):
        (root / name).symlink_to(ROOT / name)
    whole = (root / "dvc.lock").read_bytes()
    (root / "dvc.lock").write_bytes(whole[: whole.rindex(b"size") + 2])
    (root / ".dvc/tmp/rwlock").write_text("")
    sh(root, "dvc", "repro", fails=True)
    printed = sh(root, "make", "--file", ROOT / "Makefile", "--old-file", "install", "repro")
    assert printed.count("was cut short") == 2
    assert ran(printed) == set()
    assert (root / "dvc.lock").read_bytes() == whole


def test_dvc_reads_a_lock_that_was_cut_anywhere_and_takes_no_lost_stage_for_done(root):
    whole = (root / "dvc.lock").read_bytes()
    inside_a_letter = whole.index("é".encode()) + 1
    for length in (inside_a_letter, *range(0, whole.rindex(b"md5: "), 23)):
        (root / "dvc.lock").write_bytes(whole[:length])
        repair(root)
        with Repo(str(root)) as repo:
            changed = {name.rpartition(":")[2] for name in repo.status()}
        assert "third" in changed
        assert "first" not in changed or length < whole.index(b"second:")


def test_a_merge_conflict_and_a_running_stages_lock_are_left_alone(root):
    conflict = (root / "dvc.lock").read_bytes().replace(b"  second:", b"<<<<<<< HEAD\n  second:")
    files = {"dvc.lock": conflict, ".dvc/tmp/rwlock": b'{"write": {"a": {"pid": 1, "cmd": "dvc"}}}'}
    for name, content in files.items():
        (root / name).write_bytes(content)
    repair(root)
    assert {name: (root / name).read_bytes() for name in files} == files


def test_a_file_that_dvc_is_still_writing_is_left_alone(root):
    with Repo(str(root)) as writing, writing.lock:
        (root / "dvc.lock").write_text("")
        with pytest.raises(UserError, match="another DVC process"):
            repair(root)
    assert (root / "dvc.lock").exists()
