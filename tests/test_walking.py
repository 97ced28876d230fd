"""Listing a folder, for the sources and for `predict`."""

import errno
import os

import pytest

from fakeface.data.copies import FolderCopy
from fakeface.data.walking import walk
from fakeface.prediction.inputs import list_inputs
from fakeface.prediction.results import Failure


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Holds a folder that cannot be read, even by root, and links that lead in a circle."""
    for name in ("a.jpg", "a/z.jpg", "a/notes.txt", "locked/x.jpg", ".git/x.jpg", "z.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/back").symlink_to(tmp_path)
    (tmp_path / "self.jpg").symlink_to("self.jpg")
    scandir = os.scandir

    def refusing(path):
        if path == str(tmp_path / "locked"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    return tmp_path


def test_an_unreadable_folder_is_an_error_unless_it_is_reported(folder):
    with pytest.raises(PermissionError, match="locked"):
        walk(folder)
    errors = []
    assert "z.jpg" in walk(folder, errors.append)
    assert [error.filename for error in errors] == [str(folder / "locked")]


def test_predict_gives_an_unreadable_folder_its_line_and_goes_on(folder):
    listing = list_inputs([folder])
    assert listing.entries == [
        folder / "a/z.jpg",
        folder / "a.jpg",
        Failure(str(folder / "locked"), "Permission denied"),
        folder / "self.jpg",
        folder / "z.jpg",
    ]
    assert listing.skipped == 1


def test_a_copy_with_a_link_to_itself_is_listed_once(folder):
    assert [name for name in FolderCopy(folder).names if "z" in name] == ["a/z.jpg", "z.jpg"]
