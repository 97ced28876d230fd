"""DarkNet-53, in timm's form."""

from keras import KerasTensor, layers

from fakeface.models.baseline import baseline
from fakeface.models.parts import batch_norm, conv, global_average, imagenet_input
from fakeface.models.publishers import release_file


def unit(x: KerasTensor, filters: int, kernel: int, name: str, stride: int = 1) -> KerasTensor:
    x = conv(x, filters, kernel, f"{name}.conv", stride, use_bias=False)
    return layers.LeakyReLU(0.01)(batch_norm(f"{name}.bn")(x))


def trunk(images: KerasTensor) -> KerasTensor:
    x = unit(imagenet_input(images), 32, 3, "stem.conv1")
    for stage, depth in enumerate((1, 2, 8, 8, 4)):
        filters = 64 * 2**stage
        x = unit(x, filters, 3, f"stages.{stage}.conv_down", stride=2)
        for block in range(depth):
            name = f"stages.{stage}.blocks.{block}"
            narrow = unit(x, filters // 2, 1, f"{name}.conv1")
            x = layers.Add()([x, unit(narrow, filters, 3, f"{name}.conv2")])
    return global_average(x)


DARKNET53 = baseline(
    trunk,
    release_file(
        "https://github.com/rwightman/pytorch-image-models/releases/download/"
        "v0.1-tpu-weights/darknet53_256_c2ns-3aeff817.pth"
    ),
)
