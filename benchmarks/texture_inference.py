"""Times `texture` on a batch of images beside stock Keras' ResNet-50."""

import numpy as np

from benchmarks.timing import interleaved
from fakeface import params
from fakeface.models import keras
from fakeface.models.registry import build_model
from fakeface.models.texture import TEXTURE, TextureSettings
from fakeface.training.runtime import choose_runtime
from fakeface.training.scoring import Scorer
from fakeface.training.settings import DeviceSettings

COUNT = 64


def compare(size: int) -> str:
    runtime = choose_runtime(params.load(DeviceSettings), TEXTURE)
    settings = params.load(TextureSettings, "model", "texture")
    scorer = Scorer(build_model("texture", settings, size, runtime.precision), runtime)
    resnet = keras.applications.ResNet50(weights=None, input_shape=(size, size, 3))
    images = np.random.default_rng(0).integers(256, size=(COUNT, size, size, 3), dtype="u1")
    usual, ours = interleaved(
        {"stock": lambda: resnet.predict(images, verbose=0), "ours": lambda: scorer.logits(images)}
    ).values()
    return (
        f"{size}×{size} on {runtime}: ResNet-50 {COUNT / usual:.1f} images a second, "
        f"texture {COUNT / ours:.1f} ({usual / ours:.2f}×)"
    )


if __name__ == "__main__":
    print(compare(224), compare(256), sep="\n")
