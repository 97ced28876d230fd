from dataclasses import replace

import numpy as np
import pytest
from modelling import STOCK, TUNED, default_settings, pictures, write_packed
from sklearn.linear_model import Ridge

from fakeface.data.packed import Packed
from fakeface.models.texture import EXPERTS
from fakeface.training import solving
from fakeface.training.ridge import FOLDS, INTERCEPT, Recipe
from fakeface.training.views import view
from fakeface.training.whitening import Block, CellScatter


def problem(rows=80, columns=30, experts=3):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    targets = np.sign(x[:, 0] + random.normal(size=rows))
    return x, targets, np.eye(experts)[random.integers(experts, size=rows)]


def test_one_expert_is_plain_ridge_regression():
    x, targets, experts = problem(experts=1)
    coefficients, bias = Recipe((1,), 0.3, 2.0).fit(x @ x.T, experts, targets, experts)
    padded = np.column_stack([x, np.full(len(x), INTERCEPT**0.5)])
    expected = Ridge(2.0, fit_intercept=False).fit(padded, targets).predict(padded)
    np.testing.assert_allclose((x @ x.T @ coefficients + bias)[:, 0], expected, atol=1e-8)


def test_held_out_scores_are_those_of_refitting_without_the_fold():
    x, targets, experts = problem()
    recipe, kernel, groups = Recipe((1,), 0.3, 2.0), x @ x.T, np.arange(len(x)) // 2
    scores = recipe.held_out_scores(kernel, experts, targets, groups)
    for fold in range(FOLDS):
        held, kept = groups % FOLDS == fold, groups % FOLDS != fold
        coefficients, bias = recipe.fit(
            kernel[np.ix_(kept, kept)], experts[kept], targets[kept], experts[kept]
        )
        outputs = kernel[np.ix_(held, kept)] @ coefficients + bias
        np.testing.assert_allclose((outputs[:, :3] * experts[held]).sum(1), scores[held], atol=1e-8)


def test_whitening_evens_out_the_cells_and_folds_into_raw_weights():
    random = np.random.default_rng(0)
    cells = (random.normal(size=(5000, 6)) @ (np.eye(6) + 0.3)).astype("f4")
    scatter, scale = CellScatter(6), np.linspace(0.8, 1.2, 6, dtype="f4")
    for part in np.array_split(cells, 7):
        scatter.add(part)
    block = Block(0, slice(0, 6), scale, scatter.whitening(scale))
    white = block.forward(cells)
    assert np.linalg.cond(np.cov(cells.T)) > 7
    assert np.linalg.cond(np.cov(white.T)) < 1.3
    coefficients = random.normal(size=(5000, 2)).astype("f4")
    found = (cells - block.mean) @ block.raw_weights(cells, coefficients)
    np.testing.assert_allclose(found, white @ (white.T @ coefficients), atol=1e-5)


def test_views_keep_the_size_and_reach_every_expert():
    (image,), random = pictures(1, 64), np.random.default_rng(0)
    np.testing.assert_array_equal(view(image, 0, random)[0], image)
    views = [view(image, number, random) for number in range(1, 30)]
    assert {found.shape for found, _ in views} == {image.shape}
    assert {expert for _, expert in views} == set(EXPERTS)


@pytest.mark.parametrize(
    ("rows_in_memory", "runtime"),
    [(7500, STOCK), (40, replace(TUNED, frozen=True))],
    ids=["one chunk, in Keras", "three chunks, in the engine"],
)
def test_it_learns_within_its_bound_on_rows(rows_in_memory, runtime, tmp_path, monkeypatch):
    write_packed(tmp_path, (24, 2, 24), 64)
    data, chunks, add = Packed(tmp_path), [], solving.ChunkedFit.add
    monkeypatch.setattr(solving, "ROWS_IN_MEMORY", rows_in_memory)
    monkeypatch.setattr(
        solving.ChunkedFit, "add", lambda *job: chunks.append(len(job[1])) or add(*job)
    )
    trainer = solving.SolvingTrainer("texture", default_settings("texture"), 64, runtime, {})
    trainer.start_trial(0)
    trainer.epoch(data, np.random.default_rng(0), lambda: None)
    assert max(chunks) <= rows_in_memory
    assert sum(chunks) == 24 * 5
    logits = trainer.scorer.logits(data.images("test"))
    assert np.mean((logits > 0) == data.labels("test")) > 0.9
