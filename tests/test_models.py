import json

import keras
import numpy as np
import pytest
import safetensors.numpy
from conftest import ROOT
from modelling import TUNED, awake, default_settings, pictures, weights_by_name, write_packed

from fakeface.data.packed import Packed
from fakeface.errors import UserError
from fakeface.inference.card import save_card
from fakeface.inference.freezing import frozen
from fakeface.models import store
from fakeface.models.pretrained import load_published, weights_files
from fakeface.models.registry import MODELS, build_model
from fakeface.params import read_yaml
from fakeface.training.gradient import GradientTrainer
from fakeface.training.scoring import Scorer
from fakeface.training.solving import SolvingTrainer

# The publishers' counts, less their 1000-class layer, plus our head. LightFFDNet's are its
# authors', at 224×224, and texture's is our own; the others do not depend on the size.
LEARNABLE = {
    "lightffdnet_v1": 1_625_218,
    "lightffdnet_v2": 1_771_266,
    "alexnet": 61_100_840 - 4097 * 998,
    "vgg16": 138_357_544 - 4097 * 998,
    "vgg19": 143_667_240 - 4097 * 998,
    "resnet50": 25_557_032 - 2049 * 998,
    "resnet101": 44_549_160 - 2049 * 998,
    "googlenet": 6_624_904 - 1025 * 998,
    "mobilenet_v2": 3_504_872 - 1281 * 998,
    "darknet53": 41_609_928 - 1025 * 998,
    "efficientnet_b0": 5_288_548 - 1281 * 998,
    "mobilenet_v2_transfer": 3_504_872 - 1281 * 1000 + 1281 * 128 + 129,
    "texture": 8_547_944,
}


def save(model, settings, size, folder):
    store.save_weights(model, folder)
    data = {"preparation": {"size": size}}
    save_card({"model": model.name, "settings": settings.model_dump(), "data": data}, folder)


def test_params_and_registry_name_the_same_models():
    assert set(read_yaml(ROOT / "params.yaml")["model"]) == set(MODELS) == set(LEARNABLE)


@pytest.mark.parametrize("name", MODELS)
def test_every_model_builds_learns_and_is_stored(name, tmp_path):
    size = 224 if name.startswith("light") else 64
    write_packed(tmp_path / "packed", (4, 2, 2), size)
    data, settings = Packed(tmp_path / "packed"), default_settings(name)
    kind = SolvingTrainer if MODELS[name].solved else GradientTrainer
    trainer = kind(name, settings, size, TUNED, {})
    trainer.start_trial(0)
    awake(trainer.model)
    assert trainer.learnable_weights == LEARNABLE[name]

    head = trainer.model.get_layer("head").kernel
    before = head.numpy()
    trainer.start_phase(settings.phases(1)[0])
    loss, _ = trainer.epoch(data, np.random.default_rng(0), lambda: None)
    assert np.isfinite(loss)
    assert not np.array_equal(before, head.numpy())

    save(trainer.model, settings, size, tmp_path / "model")
    images = np.array(data.images("test"))
    trained = trainer.model(images).numpy()
    np.testing.assert_array_equal(store.load_model(tmp_path / "model")(images), trained)
    for scorer in (Scorer(trainer.model, TUNED), frozen(trainer.model, "float32")):
        np.testing.assert_allclose(scorer.logits(images), trained[:, 0], rtol=1e-2, atol=1e-2)
    keras.backend.clear_session()


def test_a_model_in_format_1_still_opens():
    folder = ROOT / "tests/data/model_format_1"
    expected = json.loads((folder / "logits.json").read_text())
    np.testing.assert_allclose(store.load_model(folder)(pictures(3, 32))[:, 0], expected, atol=1e-4)


@pytest.mark.parametrize("version", [1, 2])
def test_texture_in_each_format_still_opens(version, tmp_path):
    """The record is what the code that wrote the format gave for these weights."""
    settings = default_settings("texture")
    model = build_model("texture", settings, 64, format_version=version)
    tensors = weights_by_name({n: w.shape for n, w in store.named_weights(model).items()})
    safetensors.numpy.save_file(tensors, tmp_path / "weights.safetensors")
    card = {"format_version": version, "model": "texture", "settings": settings.model_dump()}
    save_card(card | {"data": {"preparation": {"size": 64}}}, tmp_path)
    expected = json.loads((ROOT / f"tests/data/texture_format_{version}.json").read_text())[
        "logits"
    ]
    found = store.load_model(tmp_path)(pictures(3, 64))[:, 0]
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("card.json", b"{", "no readable card.json"),
        ("card.json", b'{"format_version": 99}', "format 99.*Upgrade"),
        ("weights.safetensors", b"cut", "cannot be read as weights"),
        ("weights.safetensors", safetensors.numpy.save({"x": np.ones(1)}), "does not belong"),
    ],
    ids=["broken card", "later format", "cut weights", "other weights"],
)
def test_a_damaged_model_folder_is_named(file, content, message, tmp_path):
    settings = default_settings("lightffdnet_v1", filters=[4])
    save(build_model("lightffdnet_v1", settings, 32), settings, 32, tmp_path)
    (tmp_path / file).write_bytes(content)
    with pytest.raises(UserError, match=message):
        store.load_model(tmp_path)


def test_local_weights_are_found_and_must_fit(tmp_path):
    file = tmp_path / "mine.safetensors"
    settings = default_settings("googlenet", weights=str(file))
    with pytest.raises(UserError, match=r"model\.googlenet\.weights.*imagenet, random"):
        weights_files("googlenet", settings)
    safetensors.numpy.save_file({"conv1.conv.weight": np.ones((64, 3, 7, 7), "f4")}, file)
    ((published, found),) = weights_files("googlenet", settings).items()
    with pytest.raises(UserError, match=r"mine\.safetensors does not fit.*conv1\.bn\.weight"):
        load_published(build_model("googlenet", settings, 64), published, found)


def test_images_too_small_for_a_model_name_the_setting():
    with pytest.raises(UserError, match=r"resize\.size"):
        build_model("alexnet", default_settings("alexnet"), 32)
