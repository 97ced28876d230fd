"""Our ImageNet networks give the outputs of timm's and torchvision's.

With torch, torchvision and timm installed, this records their outputs anew:
PYTHONPATH=. python tests/test_reference.py
"""

import json
import os
import pickle
from pathlib import Path

import keras
import numpy as np
import pytest
from modelling import TUNED, default_settings, pictures

from fakeface.cache import user_cache
from fakeface.errors import UserError
from fakeface.models.parts import IMAGENET_DEVIATION, IMAGENET_MEAN
from fakeface.models.pretrained import load_published, read_tensors, weights_files
from fakeface.models.registry import MODELS, build_model

DATA = Path(__file__).parent / "data"
RECORDED = DATA / "reference_features.json"
ON_THE_HUB = {
    "resnet50": "resnet50",
    "vgg16": "vgg16",
    "mobilenet_v2": "mobilenetv2_100",
    "mobilenet_v2_transfer": "mobilenetv2_100",
    "efficientnet_b0": "efficientnet_b0",
}
LAST_OF_TEXTURE = "stages.2.blocks.5.mlp.fc1"
IMAGES = pictures(2, 224)


def projected(features):
    """A few random mixtures of all the features, so that the record stays small."""
    features = np.asarray(features, np.float64)
    return features @ np.random.default_rng(0).normal(size=(features.shape[1], 12))


def assert_same_features(name, file, expected):
    model = build_model(name, default_settings(name), 224)
    load_published(model, MODELS[name].published[0], file)
    trunk = keras.Model(model.input, model.get_layer("features").output)
    for network in (trunk, TUNED.network(trunk)):
        error = np.abs(projected(network(IMAGES)) - expected).max() / np.abs(expected).max()
        assert error < 1e-4


def torch_features(network):
    """What the reference network's last layer takes."""
    import torch

    taken = []
    last = [m for m in network.modules() if getattr(m, "out_features", 0) == 1000][-1]
    last.register_forward_pre_hook(lambda _, inputs: taken.append(inputs[0]))
    pixels = (IMAGES / 255 - IMAGENET_MEAN) / IMAGENET_DEVIATION
    with torch.no_grad():
        network.eval()(torch.tensor(pixels).float().permute(0, 3, 1, 2))
    return projected(taken[0].numpy())


def published_file(name):
    is_cached = (user_cache() / MODELS[name].published[0].file).exists()
    if not (is_cached or os.environ.get("FAKEFACE_REQUIRE_WEIGHTS")):
        pytest.skip("needs the published weights; FAKEFACE_REQUIRE_WEIGHTS=1 downloads them")
    (file,) = weights_files(name, default_settings(name)).values()
    return file


@pytest.mark.parametrize("name", ON_THE_HUB)
def test_published_weights_give_the_reference_outputs(name):
    expected = np.array(json.loads(RECORDED.read_text())[ON_THE_HUB[name]])
    assert_same_features(name, published_file(name), expected)


def test_the_trunk_of_texture_gives_the_reference_outputs():
    model = build_model("texture", default_settings("texture"), 224)
    load_published(model, MODELS["texture"].published[0], published_file("texture"))
    maps = keras.Model(model.input, model.get_layer(LAST_OF_TEXTURE).output)(IMAGES)
    expected = json.loads(RECORDED.read_text())["convnext_tiny"]
    np.testing.assert_allclose(projected(np.mean(maps, axis=(1, 2))), expected, atol=1e-3)


@pytest.mark.parametrize("name", ["alexnet", "vgg19", "resnet101", "googlenet", "darknet53"])
def test_random_weights_give_the_reference_outputs(name, tmp_path):
    timm, torch, torchvision = map(pytest.importorskip, ("timm", "torch", "torchvision"))
    torch.manual_seed(0)
    options = {"transform_input": True, "init_weights": False} if name == "googlenet" else {}
    create = timm.create_model if name == "darknet53" else torchvision.models.get_model
    network = create(name, **options)
    for key, tensor in network.state_dict().items():
        if tensor.ndim == 1:
            is_scale = key.endswith(("weight", "running_var"))
            tensor.uniform_(*((0.5, 1.0) if is_scale else (-0.1, 0.1)))
        elif tensor.ndim:
            torch.nn.init.kaiming_normal_(tensor)
    file = tmp_path / "weights.pth"
    torch.save(network.state_dict(), file, _use_new_zipfile_serialization=name != "googlenet")
    assert_same_features(name, file, torch_features(network))


@pytest.mark.parametrize("file", ["zip.pth", "legacy.pth"])
def test_both_pth_formats_are_read(file):
    tensors = read_tensors(DATA / file)
    numbers = np.arange(12).reshape(3, 4)
    np.testing.assert_array_equal(tensors["whole"], numbers)
    np.testing.assert_array_equal(tensors["view"], numbers[1:].T)
    assert tensors["count"] == 7


def test_a_pth_file_runs_no_code(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "weights.pth").write_bytes(pickle.dumps(MakesFolder()))
    with pytest.raises(UserError, match="not only tensors"):
        read_tensors(tmp_path / "weights.pth")
    assert not (tmp_path / "made").exists()


if __name__ == "__main__":
    import timm
    import torch

    record = {}
    for ours, theirs in ON_THE_HUB.items():
        overlay = {"file": str(*weights_files(ours, default_settings(ours)).values())}
        reference = timm.create_model(theirs, pretrained=True, pretrained_cfg_overlay=overlay)
        record[theirs] = torch_features(reference).round(6).tolist()
    overlay = {"file": str(published_file("texture"))}
    reference, maps = timm.create_model("convnext_tiny", True, pretrained_cfg_overlay=overlay), []
    last = reference.get_submodule(LAST_OF_TEXTURE.replace("fc1", "act"))
    last.register_forward_hook(lambda *call: maps.append(call[2]))
    torch_features(reference)
    record["convnext_tiny"] = projected(maps[0].mean((1, 2))).round(6).tolist()
    RECORDED.write_text(json.dumps(record) + "\n")
    whole = torch.arange(12.0).reshape(3, 4)
    state = {"whole": whole, "view": whole[1:].T, "count": torch.tensor(7)}
    torch.save(state, DATA / "zip.pth")
    torch.save(state, DATA / "legacy.pth", _use_new_zipfile_serialization=False)
