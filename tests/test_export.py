import shutil

import numpy as np
import pytest
import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter
from conftest import ROOT
from modelling import default_settings, pictures
from scipy.special import expit

from fakeface.cli.main import main
from fakeface.data.images import resize
from fakeface.export import formats, resizing
from fakeface.inference.card import save_card
from fakeface.models.registry import build_model
from fakeface.models.store import load_model, save_weights

SIZE = 32
TEMPERATURE = 0.25
STORED = ROOT / "tests/data/model_format_1"


def photos(count, height, width):
    return pictures(count, max(height, width), seed=height)[:, :height, :width]


def export(*arguments):
    return main(["export", *map(str, arguments)])


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("model"), "lightffdnet_v2"
    settings = default_settings(name, filters=[4, 8, 8])
    tf.keras.utils.set_random_seed(0)
    save_weights(build_model(name, settings, SIZE), folder)
    card = {"model": name, "settings": settings.model_dump(), "temperature": TEMPERATURE}
    save_card(card | {"data": {"preparation": {"size": SIZE}}}, folder)
    return folder


@pytest.fixture(scope="module")
def exported(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports") / "new" / "mon détecteur"
    assert export(model, folder) == 0
    return folder


def test_both_runtimes_give_the_models_probabilities_at_any_size(model, exported):
    network = load_model(model)
    litert = Interpreter(str(exported / "model.tflite")).get_signature_runner()
    saved = tf.saved_model.load(str(exported / "saved_model"))
    for shape in [(4, SIZE, SIZE), (3, 90, 61), (2, 150, 40), (1, 20, 300), (2, SIZE, 17)]:
        images = photos(*shape)
        logits = network(np.stack([resize(image, SIZE) for image in images])).numpy()[:, 0]
        expected = expit(logits / TEMPERATURE)
        assert np.abs(expected - expit(logits)).max() > 0.01  # so the calibration shows
        for runtime in (litert, saved.serve, saved.signatures["serving_default"]):
            given = runtime(images=images)["fake_probability"]
            np.testing.assert_allclose(given, expected, atol=1e-3)


def test_resizing_is_pillows_but_for_rare_rounding():
    random = np.random.default_rng(0)
    for height, width in [(1, 1), (SIZE, SIZE), (64, 64), *random.integers(8, 400, (100, 2))]:
        noise = random.integers(0, 256, (height, width, 3), np.uint8)
        error = resizing.resize(noise[None], SIZE).numpy()[0].astype(int) - resize(noise, SIZE)
        assert np.abs(error).max() <= 1
        assert np.mean(error != 0) < 0.01


def test_one_format_can_be_chosen_and_an_empty_folder_serves(tmp_path):
    assert export(STORED, tmp_path, "--format", "LiteRT") == 0
    assert {file.name for file in tmp_path.iterdir()} == {"card.json", "model.tflite"}


def test_nothing_is_overwritten(model, exported, capsys):
    before = (exported / "model.tflite").read_bytes()
    for target in (exported, exported / "model.tflite"):
        assert export(STORED, target) == 1
        assert "overwrites nothing" in capsys.readouterr().err
    assert (exported / "model.tflite").read_bytes() == before


def test_a_failed_or_interrupted_export_leaves_nothing(tmp_path, monkeypatch, capsys):
    damaged = shutil.copytree(STORED, tmp_path / "damaged")
    (damaged / "weights.safetensors").write_bytes(b"cut")
    assert export(damaged, tmp_path / "out") == 1
    assert "cannot be read as weights" in capsys.readouterr().err

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(formats, "write_litert", interrupt)
    assert export(STORED, tmp_path / "out") == 130
    assert list(tmp_path.iterdir()) == [damaged]
