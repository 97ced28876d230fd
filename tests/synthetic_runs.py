"""Writes what the stages before `evaluate` would, from made-up scores, in the current folder."""

import zlib

import numpy as np
import pandas as pd
from scipy.special import expit

from fakeface import paths
from fakeface.data.packed import Packed
from fakeface.files import write_json, write_table

METHODS = ("Deepfakes", "FaceSwap")


def write_dataset(name, *, per_class=60, frames=0, marks=(), shortcut=0.6, methods=METHODS):
    """With `frames`, each real clip of that many frames shares a group with one fake clip."""
    rows = [
        {
            "path": f"{split}/{label}/{index}.jpg",
            "label": label,
            "group": f"{split}{index // frames}" if frames else f"{split}{label}{index}",
            "split": split,
            "video": f"{split}/{label}/{index // frames}" if frames else "",
            "method": methods[index // frames % 2] if frames and label == "fake" else "",
            "sha256": "",
        }
        for split in ("train", "val", "test")
        for label in ("fake", "real")
        for index in range(per_class)
    ]
    write_table(paths.packed(name) / "images.csv", pd.DataFrame(rows))
    counts = {"real": per_class, "fake": per_class}
    info = {
        "marks": list(marks),
        "left_out": {"frames_without_face": 7} if frames else {},
        "preparation": {"size": 224, "align": False, "face_margin": None},
        "counts": dict.fromkeys(("train", "val", "test"), counts),
        "test_fingerprint": f"{zlib.crc32(name.encode()):08x}{per_class:08x}",
    }
    write_json(paths.packed(name) / "info.json", info)
    correct = np.random.default_rng(0).permutation(2 * per_class) < shortcut * 2 * per_class
    probe = {
        "accuracy": correct.mean(),
        "interval": [max(0, shortcut - 0.05), min(1, shortcut + 0.05)],
        "flagged": shortcut > 0.55,
        "correct": correct.astype(int).tolist(),
    }
    leaks = {"near_copies": 2, "groups_across_splits": 0, "files": {}}
    audit = {"majority_accuracy": 0.5, "best": "thumbnail", "shortcuts": {"thumbnail": probe}}
    write_json(paths.details(name, "audit"), audit | {"leaks": leaks})


def write_run(dataset, model, *, skill=2.0, trials=3, epochs=(3, 5, 10), seconds=4.0, **card):
    """`skill` is how far apart the classes' scores end up. With one epoch, test is in history."""
    packed = Packed(paths.packed(dataset))
    random = np.random.default_rng(zlib.crc32(f"{dataset}/{model}".encode()))
    scores = []
    for split in ("val", "test"):
        side = packed.labels(split) - 0.5
        hardness = random.normal(size=len(side))
        for trial in range(trials):
            for epoch in epochs:
                logit = skill * (epoch / epochs[-1]) ** 0.3 * side + hardness
                logit += random.normal(0, 0.3, len(side))
                place = {"trial": trial, "epoch": epoch, "split": split, "row": range(len(side))}
                scores += [pd.DataFrame(place | {"logit": logit, "probability": expit(2 * logit)})]
    write_table(paths.run(dataset, model) / "scores.csv", pd.concat(scores))
    history = [
        {
            "trial": trial,
            "epoch": epoch,
            "train_loss": 0.7 / epoch,
            "train_accuracy": 1 - 0.4 / epoch,
            "val_loss": 0.3 + 0.4 / epoch,
            "val_accuracy": expit(skill * (1 - 0.6 / epoch)),
        }
        | ({"test_accuracy": 0.8 - 0.2 / epoch} if len(epochs) == 1 else {})
        for trial in range(trials)
        for epoch in range(1, epochs[-1] + 1)
    ]
    write_table(paths.run(dataset, model) / "history.csv", pd.DataFrame(history))
    timing = {
        "device": "cpu",
        "precision": "float32",
        "hardware": "Test CPU, 2 cores",
        "train_seconds": {str(epoch): [seconds * epoch] * trials for epoch in epochs},
        "inference_images_per_second": 2000 / seconds,
    }
    write_json(paths.run(dataset, model) / "timing.json", timing)
    defaults = {
        "format_version": 1,
        "model": model,
        "settings": {"learning_rate": 0.0001, "batch_size": 16},
        "weights": 1_625_218,
        "initial_weights": None,
        "dataset": dataset,
        "data": packed.info,
        "epochs": epochs[-1],
        "trials": trials,
        "seed": 0,
        "device": "cpu",
        "precision": "float32",
        "temperature": 0.5,
    }
    write_json(paths.model(dataset, model) / "card.json", defaults | card)


def write_checks(dataset, model, tested, accuracy=0.9):
    def steps(*strengths):
        return [
            {
                "strength": strength,
                "accuracy": accuracy - 0.1 * step,
                "roc_auc": accuracy - step / 20,
            }
            for step, strength in enumerate(strengths, start=1)
        ]

    robustness = {
        "clean": {"accuracy": accuracy, "roc_auc": accuracy},
        "degradations": {"jpeg": steps(90, 75, 50), "blur": steps(0.5, 1)},
    }
    write_json(paths.details(dataset, f"{model}.robustness"), robustness)
    own = dict.fromkeys(("accuracy", "balanced_accuracy", "roc_auc"), accuracy)
    all_seen = dict.fromkeys(own) | {"images": 0, "seen_in_training": 120}
    transfer = {
        name: own | {"images": 120, "seen_in_training": 0} if name == dataset else all_seen
        for name in tested
    }
    write_json(paths.details(dataset, f"{model}.transfer"), transfer)
