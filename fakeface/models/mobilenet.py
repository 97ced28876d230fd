"""MobileNet-V2 and EfficientNet-B0, which are made of the same inverted residual blocks."""

import re

import keras
from keras import KerasTensor

from fakeface.models.baseline import baseline
from fakeface.models.parts import application, global_average, imagenet_input, last
from fakeface.models.publishers import timm_hub

MOBILENET_BLOCKS = [
    (stage, block) for stage, depth in enumerate((1, 2, 3, 4, 3, 3, 1)) for block in range(depth)
]
OUTER_TENSORS = {
    **{"Conv1": "conv_stem", "bn_Conv1": "bn1", "Conv_1": "conv_head", "Conv_1_bn": "bn2"},
    **{"stem_conv": "conv_stem", "stem_bn": "bn1", "top_conv": "conv_head", "top_bn": "bn2"},
}


def block_tensor(stage: int, block: int, part: str, is_norm: bool) -> str:
    # The first stage does not expand, so timm numbers its layers from the depthwise one.
    convs = {"depthwise": "conv_dw", "project": "conv_pw"}
    if stage:
        convs = {"expand": "conv_pw", "depthwise": "conv_dw", "project": "conv_pwl"}
    name = f"bn{list(convs).index(part) + 1}" if is_norm else convs[part]
    return f"blocks.{stage}.{block}.{name}"


def mobilenet_tensor(layer: str) -> str:
    match = re.fullmatch(r"(?:expanded_conv|block_(\d+))_([a-z]+)(_BN)?", layer)
    if not match:
        return OUTER_TENSORS[layer]
    return block_tensor(*MOBILENET_BLOCKS[int(match[1] or 0)], match[2], bool(match[3]))


def efficientnet_tensor(layer: str) -> str:
    match = re.fullmatch(r"block(\d)([a-z])_(.+)", layer)
    if not match:
        return OUTER_TENSORS[layer]
    stage, block, rest = int(match[1]) - 1, ord(match[2]) - ord("a"), match[3]
    if rest.startswith("se_"):
        return f"blocks.{stage}.{block}.se.conv_{rest.removeprefix('se_')}"
    part = "depthwise" if rest in ("dwconv", "bn") else rest.partition("_")[0]
    return block_tensor(stage, block, part, rest.endswith("bn"))


def mobilenet_trunk(images: KerasTensor) -> KerasTensor:
    return global_average(last(application(keras.applications.MobileNetV2, imagenet_input(images))))


def efficientnet_trunk(images: KerasTensor) -> KerasTensor:
    return global_average(
        last(application(keras.applications.EfficientNetB0, imagenet_input(images)))
    )


MOBILENET_V2 = baseline(
    mobilenet_trunk,
    timm_hub(
        "mobilenetv2_100.ra_in1k",
        "5afa12513b048c79b9147a5d210e9bdc50035481",
        "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e",
        mobilenet_tensor,
    ),
    faster_in_bfloat16=False,
)
EFFICIENTNET_B0 = baseline(
    efficientnet_trunk,
    timm_hub(
        "efficientnet_b0.ra_in1k",
        "1b5383e5f79cc0f7fc067e372f8f26a5fa73f26a",
        "d569899762ea9b1384ee07f4af64805cf8caa1c55f9253ebb1080dc40e87a2cd",
        efficientnet_tensor,
    ),
    faster_in_bfloat16=False,
)
