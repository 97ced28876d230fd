import sys
from itertools import count

import pytest
import tqdm.std

from fakeface.data.parallel import map_in_order


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_only_in_a_terminal(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(tqdm.std, "time", count(step=10).__next__)  # quick work shows none
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert list(map_in_order(abs, range(0, -50, -1), 50, "Working")) == list(range(50))
    assert ("Working" in capsys.readouterr().err) == is_terminal
