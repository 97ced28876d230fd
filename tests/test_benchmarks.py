import os
import subprocess
import sys
from importlib import import_module

import pytest
from conftest import ROOT

from benchmarks import page, split
from benchmarks.timing import Row


def test_a_part_rewrites_only_its_section_and_a_failure_loses_no_other(workspace):
    file = workspace / "page.md"
    page.save_section(file, "audit", "The audit's table.")
    page.save_section(file, "resize", "An old table.")
    result = subprocess.run(
        [sys.executable, "-m", "benchmarks", "headline", "resize", "--smoke", "--page", file],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "FAKEFACE_DATA" in result.stderr
    assert result.stderr.endswith("Failed: headline\n")
    text = file.read_text()
    assert "An old table." not in text
    assert text.index(" cores") < text.index("| Pillow in a loop |") < text.index("audit's table")


def test_rows_before_a_crash_are_kept_and_marked(tmp_path, monkeypatch):
    def rows():
        yield Row("first", "input", "absent", None, 2.0)
        yield Row("second", "input", "a loop", 1234.0, 2.0)
        raise MemoryError

    monkeypatch.setattr(split, "rows", rows)
    with pytest.raises(MemoryError):
        page.run_part("split", {}, tmp_path / "page.md")
    text = (tmp_path / "page.md").read_text()
    assert "| absent | not run | 2.00 | s |  |" in text
    assert "| a loop | 1,234 | 2.00 | s | 617× |" in text
    assert "stopped early" in text


@pytest.mark.parametrize("name", page.PARTS)
def test_every_part_can_be_loaded(name):
    assert callable(import_module(f"benchmarks.{name}").rows)
