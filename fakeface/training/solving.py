"""Fits `texture`: statistics of a few views of each image, then ridge regression on them."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from fakeface.data.packed import Packed
from fakeface.data.parallel import map_in_order
from fakeface.models.texture import EXPERTS, TextureSettings
from fakeface.training.ridge import Recipe
from fakeface.training.scoring import scorer_for
from fakeface.training.texture_features import Extractor, kernels_of, spread_of
from fakeface.training.trainer import Trainer
from fakeface.training.views import view
from fakeface.training.whitening import Block

ROWS_IN_MEMORY = 7500
# A generator's traces lie everywhere and fade when degraded. A retoucher's lie in the face.
RECIPES = (
    Recipe(mix=(0.75, 0.2, 0.05), sharing=0.45, penalty=0.15),
    Recipe(mix=(0.05, 0.55, 0.4), sharing=0.8, penalty=0.7),
)


class ChunkedFit:
    """The first chunk chooses a recipe by cross-validation, and is solved exactly.

    Each later one corrects what the weights get wrong on it, in ever smaller steps.
    """

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks, self.chunks = blocks, 0
        self.weights = np.zeros((blocks[-1].columns.stop, 2 * len(EXPERTS)), np.float32)
        self.bias = np.zeros(2 * len(EXPERTS))

    def add(
        self, features: np.ndarray, experts: np.ndarray, targets: np.ndarray, groups: np.ndarray
    ) -> np.ndarray:
        """Learns from the rows, and gives their scores by weights that had not seen them."""
        self.chunks += 1
        kernels = kernels_of(features, self.blocks)
        if self.chunks == 1:
            self.spreads = [spread_of(kernel, experts) for kernel in kernels]
        for kernel, spread in zip(kernels, self.spreads, strict=True):
            kernel /= spread
        outputs = self.bias + sum(
            features[:, b.columns] @ self.weights[b.columns] for b in self.blocks
        )
        expert_scores, suits = np.split(outputs.astype(np.float32), 2, axis=1)
        scores = (expert_scores * experts).sum(axis=1)
        errors = targets - scores
        if self.chunks == 1:
            tried = {
                r: r.held_out_scores(r.kernel(kernels), experts, targets, groups) for r in RECIPES
            }
            self.recipe, scores = min(tried.items(), key=lambda t: np.mean((t[1] - targets) ** 2))

        coefficients, bias = self.recipe.fit(
            self.recipe.kernel(kernels), experts, errors, experts - suits
        )
        step = self.chunks**-0.25
        self.bias += step * bias
        for block in self.blocks:
            share = step * self.recipe.mix[block.group] / self.spreads[block.group]
            change = share * block.raw_weights(features, coefficients)
            self.weights[block.columns] += change
            self.bias -= np.float64(block.mean) @ change
        return scores


class SolvingTrainer(Trainer):
    settings: TextureSettings

    def steps(self, images: int) -> int:
        return images * self.settings.views

    def epoch(
        self, data: Packed, random: np.random.Generator, on_step: Callable[[], object]
    ) -> tuple[float, float]:
        """The squared error and the accuracy are those of rows held out from the fit."""
        images, views = data.images("train"), self.settings.views
        targets = (2 * data.labels("train") - 1).astype(np.float32)
        groups = pd.factorize(data.rows("train")["group"])[0]

        def views_of(rows: np.ndarray, experts: np.ndarray) -> Iterator[np.ndarray]:
            jobs = zip(rows, itertools.cycle(range(views)), random.spawn(len(rows)))
            made = map_in_order(lambda job: view(images[job[0]], *job[1:]), jobs, len(rows), None)
            for place, (image, expert) in enumerate(made):
                experts[place, EXPERTS.index(expert)] = 1
                on_step()
                yield image

        extractor, fit, margins = Extractor(self.model, self.runtime), None, []
        chunks = -(-len(images) * views // ROWS_IN_MEMORY)
        for chunk in np.array_split(random.permutation(len(images)), chunks):
            rows = chunk.repeat(views)
            experts = np.zeros((len(rows), len(EXPERTS)), np.float32)
            job = views_of(rows, experts), len(rows), random
            if fit is None:
                features, blocks = extractor.features_and_blocks(*job)
                fit = ChunkedFit(blocks)
            else:
                features = extractor.features(*job)
            margins.append(fit.add(features, experts, targets[rows], groups[rows]) * targets[rows])
            del features
            self.model.get_layer("head").set_weights([fit.weights, np.float32(fit.bias)])
        self.scorer = scorer_for(self.model, self.runtime)
        margin = np.concatenate(margins).astype(np.float64)
        return float(np.mean((1 - margin) ** 2)), float(np.mean(margin > 0))
