"""ResNet-50 and ResNet-101."""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras
from keras import KerasTensor

from fakeface.models.baseline import baseline
from fakeface.models.parts import application, global_average, imagenet_input, last
from fakeface.models.publishers import timm_hub, torchvision


def as_published(config: dict[str, Any]) -> None:
    """PyTorch's ResNets have no biases, and halve the grid in a block's 3×3 convolution."""
    if "use_bias" in config:
        config["use_bias"] = False
    stage, _, rest = config["name"].partition("_block1_")
    if stage != "conv2" and rest in ("1_conv", "2_conv"):
        config["strides"] = (2, 2) if rest == "2_conv" else (1, 1)


def trunk(architecture: Callable[..., keras.Model], images: KerasTensor) -> KerasTensor:
    return global_average(last(application(architecture, imagenet_input(images), as_published)))


def tensor_name(layer: str) -> str:
    stage, *place, kind = layer.split("_")  # conv1_bn, or conv3_block2_1_conv
    if not place:
        return f"{kind}1"
    block, index = int(place[0].removeprefix("block")), place[1]
    part = f"downsample.{int(kind == 'bn')}" if index == "0" else f"{kind}{index}"
    return f"layer{int(stage[-1]) - 1}.{block - 1}.{part}"


RESNET50 = baseline(
    partial(trunk, keras.applications.ResNet50),
    timm_hub(
        "resnet50.a1_in1k",
        "767268603ca0cb0bfe326fa87277f19c419566ef",
        "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb",
        tensor_name,
    ),
)
RESNET101 = baseline(
    partial(trunk, keras.applications.ResNet101), torchvision("resnet101-63fe2227.pth", tensor_name)
)
