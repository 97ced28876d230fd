"""The audit's two figures: the probes' scores, and each class's mean image."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from fakeface.audit.shortcuts import sample_rows
from fakeface.data.packed import Packed
from fakeface.data.source import LABELS
from fakeface.evaluation.style import BLUE, GREY, RED, add_title, new_figure

MEAN_OF = 1000  # images a class, at most
FULL_SCALE = 64  # grey levels; fixed, so that a clean set's difference looks as faint as it is


def probe_chart(title: str, audit: dict[str, Any]) -> Figure:
    figure = new_figure(4.8, 2.4)
    axes = figure.subplots()
    labels = []
    for place, (name, probe) in enumerate(audit["shortcuts"].items()):
        colour, marker = (RED, "D") if probe["flagged"] else (BLUE, "o")
        axes.plot(np.multiply(probe["interval"], 100), [place, place], color=colour)
        axes.plot(100 * probe["accuracy"], place, marker, color=colour)
        labels.append(f"{name}\n{probe['accuracy']:.1%}" + ", flagged" * probe["flagged"])
    majority = 100 * audit["majority_accuracy"]
    axes.axvline(majority, color=GREY, ls="--", linewidth=1, label="majority class")
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xlim(min(40, axes.get_xlim()[0]), 101)
    axes.set_xlabel("Test accuracy (%), with its 95% interval")
    axes.grid(axis="x")
    figure.legend(loc="outside lower right")
    add_title(figure, f"Shortcuts in {title}")
    return figure


def class_means(title: str, packed: Packed) -> Figure:
    rows, images = sample_rows(packed, "train"), packed.images("train")
    figure = new_figure(6.6, 2.5)
    *panels, last = figure.subplots(1, 3)
    means = []
    for axes, label in zip(panels, LABELS, strict=True):
        chosen = rows[rows["label"] == label].sort_values("sha256").index[:MEAN_OF]
        total = np.zeros(images.shape[1:], np.uint32)
        for index in chosen:
            total += images[index]
        means.append(total / len(chosen))
        axes.imshow(means[-1] / 255)
        axes.set_title(f"Mean of {len(chosen)} {label} images")
    difference = last.imshow(np.abs(means[1] - means[0]).mean(axis=2), vmin=0, vmax=FULL_SCALE)
    last.set_title("Difference")
    for axes in (*panels, last):
        axes.set_axis_off()
    figure.colorbar(difference, label="levels, of 255", shrink=0.8)
    add_title(figure, f"Training images of {title}")
    return figure
