import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
import tensorflow as tf
from conftest import ROOT, set_params
from modelling import awake, write_packed
from safetensors.numpy import load_file

from fakeface import paths
from fakeface.errors import UserError
from fakeface.files import read_json, read_table
from fakeface.models import keras, store
from fakeface.models.registry import MODELS, build_model
from fakeface.training import runtime
from fakeface.training.checkpoint import Checkpoint
from fakeface.training.distributed import SharedLossScale, strategy
from fakeface.training.settings import DeviceSettings
from stages import train

LIGHT, TRANSFER = "lightffdnet_v1", "mobilenet_v2_transfer"
RATE = 1e-3
# Seven images divide into four and three.
SMALL = {"epochs": 2, "trials": 1, "precision": "float32"} | {
    f"model.{LIGHT}": {"filters": [4, 8], "batch_size": 7, "learning_rate": RATE},
    f"model.{TRANSFER}.batch_size": 7,
    f"model.{TRANSFER}.weights": "random",
    f"model.{TRANSFER}.fine_tune_blocks": 1,
}


def on_two_devices(check):
    write_packed(paths.packed("demo"), (21, 8, 8))
    set_params(SMALL)
    result = subprocess.run(
        [sys.executable, ROOT / "tests/two_devices.py", check.__name__],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def trained(model, **params):
    set_params(params)
    train.main("demo", model)
    history = read_table(paths.run("demo", model) / "history.csv")
    return load_file(paths.model("demo", model) / "weights.safetensors"), history


def assert_alike(one, two, rate):
    """A step of Adam moves a weight by about `rate`."""
    for name, weights in one[0].items():
        # A bias before a batch norm has no gradient but rounding noise, which Adam magnifies.
        tolerance = 6 * rate if name.startswith("conv") and "bias" in name else rate / 50
        if "moving_mean" in name:  # follows that bias
            tolerance = rate
        np.testing.assert_allclose(two[0][name], weights, rtol=0, atol=tolerance, err_msg=name)
    np.testing.assert_allclose(two[1]["train_loss"], one[1]["train_loss"], atol=1e-4)
    np.testing.assert_allclose(two[1]["train_accuracy"], one[1]["train_accuracy"], atol=1e-5)


def check_batch_norm_resuming_and_limits():
    one, two = trained(LIGHT, gpus=1, trials=2), trained(LIGHT, gpus=2)
    assert_alike(one, two, RATE)
    folder = paths.model("demo", LIGHT)
    assert read_json(folder / "card.json")["gpus"] == 2
    assert not store.load_model(folder).get_layer("norm1").synchronized

    save = Checkpoint.save

    def save_and_stop(*state):
        save(*state)
        raise KeyboardInterrupt

    shutil.rmtree(folder)
    with patch.object(Checkpoint, "save", save_and_stop), pytest.raises(KeyboardInterrupt):
        trained(LIGHT)
    resumed = trained(LIGHT)
    assert resumed[1].equals(two[1])
    np.testing.assert_equal(resumed[0], two[0])

    halved = trained(LIGHT, precision="float16", trials=1)[1]
    assert halved["train_loss"].iloc[-1] < halved["train_loss"].iloc[0]
    gradients = strategy().experimental_distribute_values_from_function(
        lambda gpu: tf.constant([1.0, np.inf][gpu.replica_id_in_sync_group])
    )
    scale = SharedLossScale(keras.optimizers.Adam())
    finite = tf.function(lambda: strategy().run(scale.check_finite, ([gradients],)))()
    assert not np.any(finite.values)

    with pytest.raises(UserError, match="gpus is 3, but TensorFlow sees only 2"):
        trained(LIGHT, gpus=3)
    with pytest.raises(UserError, match=rf"batch of 1 .* model\.{LIGHT}\.batch_size"):
        trained(LIGHT, gpus=2, **{f"model.{LIGHT}.batch_size": 1})


def test_two_devices_train_as_one_does(workspace):
    printed = on_two_devices(check_batch_norm_resuming_and_limits)
    assert "on demo: 2 GPUs (A card)" in printed
    assert "Resuming after epoch 1" in printed


def check_dropout_and_phases():
    def build_awake(*arguments):
        return awake(build_model(*arguments))

    with patch("fakeface.training.trainer.build_model", build_awake):
        assert_alike(trained(TRANSFER, gpus=1), trained(TRANSFER, gpus=2), RATE)


def test_two_devices_keep_dropout_and_the_transfer_models_phases(workspace):
    on_two_devices(check_dropout_and_phases)
    assert read_json(Path("data/models/demo", TRANSFER, "card.json"))["gpus"] == 2


def choose(device="auto", model=LIGHT):
    return runtime.choose_runtime(DeviceSettings(device=device, precision="auto"), MODELS[model], 2)


def test_what_cannot_be_shared_is_refused(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(runtime, "tensorflow_gpu", lambda *_: None)
    with pytest.raises(UserError, match="gpus is 2, but no GPU was found"):
        choose()
    with pytest.raises(UserError, match="gpus is 2, but device is cpu"):
        choose("cpu")
    monkeypatch.setattr(keras.backend, "backend", lambda: "jax")
    with pytest.raises(UserError, match="gpus is 2, which needs TensorFlow"):
        choose()


def test_texture_uses_one_gpu_and_says_so(monkeypatch, capsys):
    monkeypatch.setattr(runtime, "tensorflow_gpu", lambda *_: ("A card", True))
    assert choose(model="texture").gpus == 1
    assert "it uses one device" in capsys.readouterr().out
