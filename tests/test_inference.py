import shutil
import subprocess
import sys

import keras
import numpy as np
import pytest
import safetensors.numpy
from conftest import ROOT
from modelling import default_settings, pictures

from fakeface.cache import user_cache
from fakeface.files import read_json, write_json
from fakeface.inference import freezing, network
from fakeface.inference.engine import Engine
from fakeface.inference.network import Network
from fakeface.models.registry import build_model

IMAGES = pictures(3, 32)
EXPECTED = read_json(ROOT / "tests/data/model_format_1/logits.json")


@pytest.fixture
def folder(workspace):
    return shutil.copytree(ROOT / "tests/data/model_format_1", workspace / "model")


def test_a_second_start_needs_neither_keras_nor_telemetry(folder):
    np.testing.assert_allclose(Network(folder).logits(IMAGES), EXPECTED, atol=1e-4)
    script = (
        "import sys, pathlib, fakeface.inference.network as n; n.Network(pathlib.Path('model')); "
        "print([m for m in ('keras', 'tensorflow', 'openvino_telemetry') if sys.modules.get(m)])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_cached_graph_gives_the_same_bits(folder, precision):
    write_json(folder / "card.json", read_json(folder / "card.json") | {"precision": precision})
    fresh, cached = (Network(folder).logits(IMAGES) for _ in range(2))
    np.testing.assert_array_equal(cached, fresh)


def test_other_weights_and_a_damaged_cache_are_compiled_anew(folder, monkeypatch):
    monkeypatch.setattr(network, "GRAPHS_KEPT", 1)
    Network(folder)
    (kept,) = (user_cache() / "compiled").iterdir()
    kept.write_bytes(kept.read_bytes()[:-100])
    np.testing.assert_allclose(Network(folder).logits(IMAGES), EXPECTED, atol=1e-4)

    tensors = safetensors.numpy.load_file(folder / "weights.safetensors")
    tensors["head/bias"] = tensors["head/bias"] + np.float32([0, 1])
    safetensors.numpy.save_file(tensors, folder / "weights.safetensors")
    np.testing.assert_allclose(Network(folder).logits(IMAGES) - 1, EXPECTED, atol=1e-4)
    assert len(list((user_cache() / "compiled").iterdir())) == 1


def test_scores_keep_their_order_and_do_not_depend_on_the_batch(folder):
    model, images = Network(folder), pictures(50, 32)
    one_by_one = [model.logits(image[None])[0] for image in images]
    np.testing.assert_array_equal(model.logits(images), one_by_one)
    assert model.logits(images[:0]).shape == (0,)


def operations(engine):
    return [
        op.rt_info["layerType"].astype(str) for op in engine._compiled.get_runtime_model().get_ops()
    ]


def test_a_heavy_model_is_batched_and_rewritten_and_scores_the_same(monkeypatch):
    monkeypatch.setattr(freezing, "HEAVY_LAYER", 100_000)
    keras.utils.set_random_seed(0)
    x = images = keras.Input((8, 8, 3), dtype="uint8")
    x = keras.layers.Rescaling(1 / 255)(x)
    for stride in (1, 1, 2):  # the second alone suits Winograd
        x = keras.layers.Conv2D(256, 3, stride, "same", activation="relu")(x)
    model = keras.Model(images, keras.layers.Dense(1)(keras.layers.Flatten()(x)))
    engine, batch = freezing.frozen(model, "float32"), pictures(11, 8)
    assert engine.batch_size == Engine.from_bytes(engine.to_bytes(), "float32").batch_size == 4
    assert operations(engine).count("DepthToSpace") == 1
    np.testing.assert_allclose(engine.logits(batch), model(batch)[:, 0], atol=1e-5)


def test_a_long_head_is_rewritten_and_scores_the_same():
    model = build_model("lightffdnet_v1", default_settings("lightffdnet_v1"), 64)
    engine, batch = freezing.frozen(model, "float32"), pictures(3, 64)
    assert "FullyConnected" not in operations(engine)
    np.testing.assert_allclose(engine.logits(batch), model(batch)[:, 0], atol=1e-4)
