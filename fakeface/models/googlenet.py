"""GoogLeNet, in torchvision's form: with batch norm, and without the auxiliary heads."""

from keras import KerasTensor, layers

from fakeface.models.baseline import baseline
from fakeface.models.parts import batch_norm, conv, global_average
from fakeface.models.publishers import torchvision

# Filters of the four branches; the second and third first reduce the channels.
MODULES = {
    "3a": (64, (96, 128), (16, 32), 32),
    "3b": (128, (128, 192), (32, 96), 64),
    "4a": (192, (96, 208), (16, 48), 64),
    "4b": (160, (112, 224), (24, 64), 64),
    "4c": (128, (128, 256), (24, 64), 64),
    "4d": (112, (144, 288), (32, 64), 64),
    "4e": (256, (160, 320), (32, 128), 128),
    "5a": (256, (160, 320), (32, 128), 128),
    "5b": (384, (192, 384), (48, 128), 128),
}
POOL_BEFORE = {"3a": 3, "4a": 3, "5a": 2}


def unit(x: KerasTensor, filters: int, kernel: int, name: str, stride: int = 1) -> KerasTensor:
    x = conv(x, filters, kernel, f"{name}.conv", stride, use_bias=False)
    return layers.ReLU()(batch_norm(f"{name}.bn", epsilon=1e-3)(x))


def inception(x: KerasTensor, module: str) -> KerasTensor:
    direct, *reduced, pooled = MODULES[module]
    name = f"inception{module}.branch"
    branches = [unit(x, direct, 1, f"{name}1")]
    for index, (narrow, wide) in enumerate(reduced, start=2):
        branches.append(unit(unit(x, narrow, 1, f"{name}{index}.0"), wide, 3, f"{name}{index}.1"))
    branches.append(unit(layers.MaxPooling2D(3, 1, "same")(x), pooled, 1, f"{name}4.1"))
    return layers.Concatenate()(branches)


def trunk(images: KerasTensor) -> KerasTensor:
    x = layers.Rescaling(1 / 127.5, -1.0, dtype="float32", name="pixels")(images)
    x = layers.MaxPooling2D(3, 2, "same")(unit(x, 64, 7, "conv1", stride=2))
    x = unit(unit(x, 64, 1, "conv2"), 192, 3, "conv3")
    for module in MODULES:
        if module in POOL_BEFORE:
            x = layers.MaxPooling2D(POOL_BEFORE[module], 2, "same")(x)
        x = inception(x, module)
    return layers.Dropout(0.2)(global_average(x))


GOOGLENET = baseline(trunk, torchvision("googlenet-1378be20.pth"))
