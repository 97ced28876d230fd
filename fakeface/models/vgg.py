"""VGG-16 and VGG-19, with their dense layers."""

from collections.abc import Callable
from functools import partial

import keras
from keras import KerasTensor

from fakeface.models.baseline import baseline
from fakeface.models.parts import application, dense_layers, imagenet_input, last
from fakeface.models.publishers import timm_hub, torchvision


def trunk(architecture: Callable[..., keras.Model], images: KerasTensor) -> KerasTensor:
    return dense_layers(last(application(architecture, imagenet_input(images))), 7, ("fc1", "fc2"))


def tensor_names(depths: tuple[int, ...], fc1: str, fc2: str) -> Callable[[str], str]:
    names, position = {"fc1": fc1, "fc2": fc2}, 0
    for block, depth in enumerate(depths, start=1):
        for index in range(depth):
            names[f"block{block}_conv{index + 1}"] = f"features.{position + 2 * index}"
        position += 2 * depth + 1  # PyTorch numbers the ReLUs and the pooling layer too
    return names.__getitem__


VGG16 = baseline(
    partial(trunk, keras.applications.VGG16),
    timm_hub(
        "vgg16.tv_in1k",
        "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
        "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
        tensor_names((2, 2, 3, 3, 3), "pre_logits.fc1", "pre_logits.fc2"),
    ),
)
VGG19 = baseline(
    partial(trunk, keras.applications.VGG19),
    torchvision(
        "vgg19-dcbb9e9d.pth", tensor_names((2, 2, 4, 4, 4), "classifier.0", "classifier.3")
    ),
)
