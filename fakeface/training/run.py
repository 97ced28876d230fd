"""A whole training run: from packed images to a model's folder and its per-image scores."""

import shutil
from pathlib import Path
from typing import Any

import pandas as pd

from fakeface.data.packed import Packed
from fakeface.files import replacing, sha256_of, write_json, write_table
from fakeface.inference.card import FORMAT_VERSION, WEIGHTS, save_card
from fakeface.models.pretrained import weights_files
from fakeface.models.registry import spec_of
from fakeface.models.spec import ModelSettings
from fakeface.models.store import witness
from fakeface.training.calibration import calibrated, fit_temperature
from fakeface.training.checkpoint import Checkpoint, Progress, fingerprint
from fakeface.training.gradient import GradientTrainer
from fakeface.training.loop import Loop
from fakeface.training.memory import memory_errors_explained
from fakeface.training.runtime import Runtime, choose_runtime
from fakeface.training.settings import TrainingSettings
from fakeface.training.solving import SolvingTrainer


def train(
    name: str,
    model_settings: ModelSettings,
    settings: TrainingSettings,
    *,
    packed: Path,
    model_folder: Path,
    run_folder: Path,
    checkpoints: Path,
) -> None:
    data, spec = Packed(packed), spec_of(name)
    runtime = choose_runtime(settings, spec, settings.gpus)
    print(f"Training {name} on {packed.name}: {runtime}")
    weights = weights_files(name, model_settings)
    initial = {file.name: sha256_of(file) for file in weights.values()}
    checkpoint = Checkpoint(
        checkpoints,
        fingerprint((name, model_settings, settings, runtime, initial), sorted(packed.iterdir())),
    )
    kind = SolvingTrainer if spec.solved else GradientTrainer
    if runtime.gpus > 1:
        from fakeface.training.distributed import DistributedTrainer  # needs TensorFlow

        kind = DistributedTrainer
    trainer = kind(name, model_settings, data.info["preparation"]["size"], runtime, weights)
    with memory_errors_explained(name):
        progress = Loop(trainer, data, settings, checkpoint).run()

    write_run(progress, data, runtime, run_folder)
    card: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "model": name,
        "settings": model_settings.model_dump(),
        "weights": trainer.learnable_weights,
        "initial_weights": initial or ("random" if spec.published else None),
        "dataset": packed.name,
        "data": data.info,
        "epochs": settings.epochs,
        "trials": settings.trials,
        "seed": settings.seed,
        "device": runtime.device,
        "gpus": runtime.gpus,
        "precision": runtime.precision,
        "temperature": fit_temperature(
            progress.logits[f"0/{settings.epochs}/val"], data.labels("val")
        ),
    }
    if weights:  # a card gets shared, so it names none of its owner's folders
        card["settings"]["weights"] = Path(card["settings"]["weights"]).name
    with replacing(model_folder / WEIGHTS) as unfinished:
        shutil.copyfile(checkpoint.folder / WEIGHTS, unfinished)
    save_card(card | {"witness": witness(card, model_folder)}, model_folder)
    checkpoint.remove()


def write_run(progress: Progress, data: Packed, runtime: Runtime, folder: Path) -> None:
    tables = []
    for key, logits in progress.logits.items():
        trial, epoch, split = key.split("/")
        temperature = fit_temperature(progress.logits[f"{trial}/{epoch}/val"], data.labels("val"))
        scores = {"logit": logits, "probability": calibrated(logits, temperature).round(8)}
        place = {"trial": trial, "epoch": epoch, "split": split, "row": range(len(logits))}
        tables.append(pd.DataFrame(place | scores))
    write_table(folder / "scores.csv", pd.concat(tables))

    history = pd.DataFrame(progress.history)
    speeds = history.pop("images_per_second")
    elapsed = history.pop("seconds").groupby(history["trial"]).cumsum().round(2)
    write_table(folder / "history.csv", history.round(6))
    reported = [table["epoch"].iloc[0] for table in tables]
    timing = {
        "device": runtime.device,
        "precision": runtime.precision,
        "hardware": runtime.hardware,
        "train_seconds": {e: elapsed[history["epoch"] == int(e)].tolist() for e in reported},
        "inference_images_per_second": round(speeds.median(), 1),
    }
    write_json(folder / "timing.json", timing)
