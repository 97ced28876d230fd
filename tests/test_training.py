import os
import signal
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from conftest import ROOT, run_stage, set_params
from modelling import STOCK, TUNED, awake, default_settings, pictures, write_packed

from fakeface import hardware
from fakeface.data.packed import Packed
from fakeface.errors import UserError
from fakeface.files import read_json, read_table
from fakeface.inference.card import read_card
from fakeface.models import store
from fakeface.models.registry import MODELS, build_model
from fakeface.training import runtime
from fakeface.training.calibration import calibrated, fit_temperature
from fakeface.training.checkpoint import Checkpoint
from fakeface.training.gradient import GradientTrainer, batches
from fakeface.training.run import train
from fakeface.training.settings import DeviceSettings, TrainingSettings

LIGHT = "lightffdnet_v1"
SMALL = default_settings(LIGHT, filters=[4, 8])
RESULTS = ("model/weights.safetensors", "model/card.json", "run/scores.csv", "run/history.csv")


def trained(folder, name=LIGHT, model_settings=SMALL, **changes):
    if not (folder / "packed").exists():
        write_packed(folder / "packed")
    values = {"device": "cpu", "precision": "float32", "epochs": 4, "trials": 2, "seed": 0}
    train(
        name,
        model_settings,
        TrainingSettings(**values | changes),
        packed=folder / "packed",
        model_folder=folder / "model",
        run_folder=folder / "run",
        checkpoints=folder / "checkpoints",
    )
    return [(folder / file).read_bytes() for file in RESULTS]


def interrupted(monkeypatch, saves, *arguments, **options):
    """Stops a run as Ctrl-C would, when that many more epochs are saved."""
    save, saved = Checkpoint.save, []

    def save_and_stop(*state):
        saved.append(save(*state))
        if len(saved) == saves:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "save", save_and_stop)
        trained(*arguments, **options)


def test_one_run_scores_the_papers_epochs_and_keeps_the_first_trial(tmp_path):
    trained(tmp_path, epochs=6)
    scores = read_table(tmp_path / "run/scores.csv").query("split == 'test'")
    assert sorted(set(scores["epoch"])) == [3, 5, 6]
    last = scores[scores["epoch"] == 6].pivot(index="trial", columns="row", values="logit")
    assert not np.allclose(*last.to_numpy())
    data = Packed(tmp_path / "packed")
    logits = store.load_model(tmp_path / "model")(np.array(data.images("test")))[:, 0].numpy()
    np.testing.assert_allclose(logits, last.loc[0], atol=1e-4)
    probabilities = calibrated(logits, read_card(tmp_path / "model")["temperature"])
    expected = scores.query("epoch == 6 and trial == 0")["probability"]
    np.testing.assert_allclose(probabilities, expected, atol=1e-3)
    assert not (tmp_path / "checkpoints").exists()

    trained(tmp_path / "short", epochs=3)
    short = read_table(tmp_path / "short/run/scores.csv").query("split == 'test'")
    assert short["logit"].tolist() == scores.query("epoch == 3")["logit"].tolist()


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_it_learns_and_batch_norm_is_right_after_three_epochs(precision, tmp_path):
    write_packed(tmp_path / "packed", (902, 64, 64))
    trained(tmp_path, epochs=3, trials=1, precision=precision)
    assert read_table(tmp_path / "run/history.csv")["val_accuracy"].iloc[-1] > 0.9
    assert read_json(tmp_path / "run/timing.json")["precision"] == precision
    model, images = store.load_model(tmp_path / "model"), np.load(tmp_path / "packed/train.npy")
    for norm in (model.get_layer("norm1"), model.get_layer("norm2")):
        inputs = keras.Model(model.input, norm.input)(images).numpy()
        mean, deviation = inputs.mean((0, 1, 2)), inputs.std((0, 1, 2))
        assert np.abs((norm.moving_mean.numpy() - mean) / deviation).max() < 0.15
        np.testing.assert_allclose(np.sqrt(norm.moving_variance.numpy()), deviation, rtol=0.1)


def test_the_test_images_change_no_weight(tmp_path):
    first = trained(tmp_path, trials=1)
    np.save(tmp_path / "packed/test.npy", pictures(16, 32, seed=9))
    second = trained(tmp_path, trials=1)
    assert first[:2] == second[:2]
    assert first[2] != second[2]


@pytest.mark.parametrize("epochs_done", [2, 4, 5, 8])
def test_a_resumed_run_equals_an_unbroken_one(epochs_done, tmp_path, monkeypatch, capsys):
    interrupted(monkeypatch, epochs_done, tmp_path / "broken")
    assert trained(tmp_path / "broken") == trained(tmp_path / "whole")
    assert "Resuming after epoch" in capsys.readouterr().out


def test_resuming_keeps_dropout_augmentation_and_phases(tmp_path, monkeypatch):
    name = "mobilenet_v2_transfer"
    model = (name, default_settings(name, weights="random", fine_tune_blocks=1))
    monkeypatch.setattr("fakeface.training.trainer.build_model", lambda *a: awake(build_model(*a)))
    for _ in range(2):  # once between the phases, and once within the second
        interrupted(monkeypatch, 1, tmp_path / "broken", *model, epochs=3, trials=1)
    resumed, whole = (
        trained(tmp_path / f, *model, epochs=3, trials=1) for f in ("broken", "whole")
    )
    assert resumed == whole
    assert set(read_table(tmp_path / "whole/run/scores.csv")["epoch"]) == {3}
    assert read_table(tmp_path / "whole/run/history.csv")["test_accuracy"].notna().all()
    assert read_card(tmp_path / "whole/model")["initial_weights"] == "random"


@pytest.mark.parametrize("change", ["settings", "data", "code"])
def test_it_never_resumes_another_run(change, tmp_path, monkeypatch, capsys):
    code = tmp_path / "package/models/net.py"
    code.parent.mkdir(parents=True)
    code.write_text("before")
    monkeypatch.setattr("fakeface.files.PACKAGE", tmp_path / "package")
    interrupted(monkeypatch, 1, tmp_path, trials=1)
    if change == "data":
        np.save(tmp_path / "packed/train.npy", pictures(48, 32, seed=9))
    if change == "code":
        code.write_text("after")
    trained(tmp_path, trials=1, seed=int(change == "settings"))
    printed = capsys.readouterr().out
    assert "Starting afresh" in printed
    assert "Resuming" not in printed


def test_a_killed_stage_goes_on_quietly(workspace):
    write_packed(Path("data/packed/demo"))
    set_params({"epochs": 150, "trials": 1, "device": "cpu", f"model.{LIGHT}.filters": [4]})
    command = [sys.executable, "-m", "stages.train", "demo", LIGHT]
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)}) as process:
        while process.poll() is None and not list(Path().glob("data/checkpoints/*/*/*/state.npz")):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    again = run_stage("train", "demo", LIGHT, TF_CPP_MIN_LOG_LEVEL="3")
    assert "Resuming after epoch" in again.stdout
    assert "on demo: CPU" in again.stdout
    assert all("step" in line for line in again.stderr.splitlines() if line), again.stderr
    history = read_table(Path("data/runs/demo", LIGHT, "history.csv"))
    assert history["epoch"].tolist() == list(range(1, 151))


def test_the_transfer_model_thaws_only_its_top_blocks(tmp_path):
    name = "mobilenet_v2_transfer"
    write_packed(tmp_path)
    trainer = GradientTrainer(name, default_settings(name, fine_tune_blocks=1), 32, TUNED, {})
    trainer.start_trial(0)
    weights = store.named_weights(awake(trainer.model))
    changed = []
    for phase in trainer.settings.phases(10):
        before = {key: weight.numpy() for key, weight in weights.items()}
        trainer.start_phase(phase)
        trainer.epoch(Packed(tmp_path), np.random.default_rng(0), lambda: None)
        moved = [key for key, old in before.items() if (weights[key].numpy() != old).any()]
        changed.append({key.partition("/")[0] for key in moved})
    head = {"head", "head_hidden"}
    top = {"block_16_expand", "block_16_depthwise", "block_16_project", "Conv_1"}
    assert changed == [head, head | top]


def test_stock_and_tuned_layers_train_alike(tmp_path):
    write_packed(tmp_path)
    losses = []
    for chosen in (STOCK, TUNED):
        trainer = GradientTrainer(LIGHT, SMALL, 32, chosen, {})
        trainer.start_trial(0)
        trainer.start_phase(SMALL.phases(1)[0])
        random = np.random.default_rng(0)
        losses.append([trainer.epoch(Packed(tmp_path), random, lambda: None)[0] for _ in range(4)])
    np.testing.assert_allclose(*losses, rtol=1e-3)
    assert losses[0][-1] < losses[0][0]


def test_an_epoch_holds_every_image_in_whole_batches():
    random = np.random.default_rng(0)
    for count, size in random.integers(1, 60, (200, 2)):
        found = np.array(list(batches(count, size, random)))
        assert set(found.ravel()) == set(range(count))
        assert found.shape[1] == min(size, count)
        assert found.size < count + size


def test_temperature_recovers_known_overconfidence():
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, 20_000)
    labels = (random.random(20_000) < calibrated(logits, 1)).astype(int)
    assert fit_temperature(5 * logits, labels) == pytest.approx(5, rel=0.05)
    separable = np.repeat([-3.0, 3.0], 10)
    temperature = fit_temperature(separable, np.repeat([0, 1], 10))
    assert calibrated(separable, temperature).max() == pytest.approx(11 / 12, abs=0.01)


def test_too_little_memory_names_the_setting(tmp_path, monkeypatch):
    def exhausted(*_):
        raise tf.errors.ResourceExhaustedError(None, None, "OOM when allocating tensor")

    with monkeypatch.context() as patch:
        patch.setattr(GradientTrainer, "_step", exhausted)
        with pytest.raises(UserError, match=rf"Out of memory.*model\.{LIGHT}\.batch_size"):
            trained(tmp_path)
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 1000}))
    with pytest.raises(UserError, match=rf"needs about.*model\.{LIGHT}\.batch_size"):
        trained(tmp_path)


def test_divergence_names_the_setting(tmp_path):
    with pytest.raises(UserError, match="learning_rate"):
        trained(tmp_path, LIGHT, default_settings(LIGHT, filters=[4], learning_rate=1e37))


def choose(device="auto", precision="auto", model=LIGHT):
    return runtime.choose_runtime(DeviceSettings(device=device, precision=precision), MODELS[model])


def test_precision_follows_the_hardware_and_the_model(monkeypatch):
    for flags, best in (("avx2", "float32"), ("avx2 avx512_bf16", "bfloat16")):
        monkeypatch.setattr(hardware, "cpu_facts", lambda flags=flags: {"flags": flags})
        assert (choose("cpu").precision, choose("cpu").tuned) == (best, True)
        assert choose("cpu", model="mobilenet_v2").precision == "float32"
    for has_bfloat16, best in ((True, "bfloat16"), (False, "float16")):
        monkeypatch.setattr(runtime, "tensorflow_gpu", lambda *_, new=has_bfloat16: ("A card", new))
        assert choose() == runtime.Runtime("gpu", best, "A card", tuned=False, gpus=1)


def test_an_nvidia_card_that_cannot_be_used_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "tensorflow_gpu", lambda *_: None)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="no GPU was found"):
        choose("gpu")
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho NVIDIA T4\n")
    (tmp_path / "nvidia-smi").chmod(stat.S_IRWXU)
    with pytest.raises(UserError, match=r"NVIDIA T4.*gpu\.txt.*device: cpu"):
        choose()
    assert choose("cpu").device == "cpu"


def test_weights_that_cannot_be_had_stop_the_stage(workspace):
    write_packed(Path("data/packed/demo"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        proxies = {"https_proxy": proxy, "HTTPS_PROXY": proxy, "no_proxy": "", "NO_PROXY": ""}
        result = run_stage("train", "demo", "mobilenet_v2_transfer", **proxies)
    assert result.returncode == 1
    assert "mobilenetv2_100.ra_in1k.safetensors" in result.stderr
    assert "Traceback" not in result.stderr
    assert not Path("data/models").exists()


def test_other_code_opens_a_model_only_if_it_builds_the_same_function(tmp_path, monkeypatch):
    trained(tmp_path, epochs=1, trials=1)
    monkeypatch.setattr(store, "code_digest", lambda *patterns: "edited")
    assert store.load_model(tmp_path / "model", "bfloat16").name == LIGHT
    monkeypatch.setattr(keras.layers, "MaxPooling2D", lambda: keras.layers.AveragePooling2D(2))
    with pytest.raises(UserError, match="trained with other layers"):
        store.load_model(tmp_path / "model")
