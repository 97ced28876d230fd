"""What each part of `texture` is worth, by cross-validation on training images alone.

Run it in a pipeline that has packed faces140k_native. It takes some three minutes.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from fakeface import params, paths
from fakeface.data.degradations import downscale, jpeg
from fakeface.data.images import resize
from fakeface.data.packed import Packed
from fakeface.models.pretrained import weights_files
from fakeface.models.statistics import GATE_SHARPNESS
from fakeface.models.texture import DEPTHS, EXPERTS, TEXTURE, TextureSettings
from fakeface.training.ridge import FOLDS, Recipe
from fakeface.training.runtime import choose_runtime
from fakeface.training.settings import DeviceSettings
from fakeface.training.solving import RECIPES, SolvingTrainer
from fakeface.training.texture_features import Extractor, kernels_of, spread_of
from fakeface.training.views import view

DEGRADED: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "JPEG 75": lambda image: jpeg(image, 75),
    "JPEG 50": lambda image: jpeg(image, 50),
    "half size": lambda image: resize(downscale(image, 0.5), len(image)),
}


def accuracies(
    recipe: Recipe, kernels: list[np.ndarray], experts: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Rows are sets of the same images. `experts` covers the first sets, which are learnt from."""
    learnt = slice(len(experts))
    kernel = recipe.kernel([k / spread_of(k[learnt, learnt], experts) for k in kernels])
    image = np.arange(len(kernel)) % len(labels)
    targets, scores = (2 * labels[image] - 1).astype(np.float32), np.zeros(len(kernel))
    for fold in range(FOLDS):
        held = image % FOLDS == fold
        kept = np.flatnonzero(~held[learnt])
        inner = kernel[np.ix_(kept, kept)]
        coefficients, bias = recipe.fit(inner, experts[kept], targets[kept], experts[kept])
        outputs, suits = np.split(kernel[np.ix_(held, kept)] @ coefficients + bias, 2, axis=1)
        scores[held] = (outputs * softmax(GATE_SHARPNESS * suits, axis=1)).sum(axis=1)
    by_set = (scores * targets > 0).reshape(-1, len(labels)).mean(axis=1)
    return np.r_[by_set[0], by_set[-len(DEGRADED) :]]


def main() -> None:
    settings = params.load(TextureSettings, "model", "texture")
    data, random = Packed(paths.packed("faces140k_native")), np.random.default_rng(0)
    images, labels = data.images("train"), data.labels("train")
    runtime = choose_runtime(params.load(DeviceSettings), TEXTURE)
    weights = weights_files("texture", settings)
    trainer = SolvingTrainer("texture", settings, images.shape[1], runtime, weights)
    trainer.start_trial(0)
    extractor = Extractor(trainer.model, runtime)

    views = [view(image, number, random) for number in range(settings.views) for image in images]
    experts = np.eye(len(EXPERTS), dtype=np.float32)[[EXPERTS.index(name) for _, name in views]]
    features, blocks = extractor.features_and_blocks((v for v, _ in views), len(views), random)
    degraded = [change(image) for change in DEGRADED.values() for image in images]
    features = np.vstack([features, extractor.features(degraded, len(degraded), random)])
    kernels = kernels_of(features, blocks)
    early = kernels_of(features, blocks[: sum(DEPTHS[:-1])])[0]
    for block in blocks:
        block.whitening = None

    recipe, one_expert = RECIPES[0], np.ones((len(views), 1), np.float32)
    whole_only = replace(recipe, mix=(1,))
    variants = {
        "whole model": (recipe, kernels, experts),
        "no whitening": (recipe, kernels_of(features, blocks), experts),
        "one expert for all views": (recipe, kernels, one_expert),
        "no further views": (recipe, kernels, one_expert[: len(labels)]),
        "no features of the face's parts": (whole_only, kernels[:1], experts),
        "nor the third stage": (whole_only, [early], experts),
        "the recipe for retouching": (RECIPES[1], kernels, experts),
    }
    print(f"| variant | clean | {' | '.join(DEGRADED)} |\n|---|{'---:|' * (1 + len(DEGRADED))}")
    for name, variant in variants.items():
        cells = [f"{share:.1%}" for share in accuracies(*variant, labels)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
