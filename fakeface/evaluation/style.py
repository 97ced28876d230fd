"""The look of every figure, and how it is saved. Importing this sets matplotlib's style."""

import textwrap
from pathlib import Path

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from PIL import Image

from fakeface.files import replacing

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
COLOURS = (BLUE, ORANGE, GREEN, "#CC79A7", "#56B4E9", RED)
INK, GREY = "#222222", "#777777"

matplotlib.rcdefaults()  # a user's matplotlibrc must not change files that are in git
matplotlib.rcParams.update(
    {
        "figure.dpi": 200,
        "figure.titlesize": 10,
        "figure.titleweight": "bold",
        "figure.constrained_layout.h_pad": 0.06,
        "figure.constrained_layout.w_pad": 0.08,
        "font.size": 8,
        "text.parse_math": False,  # a $ in a user's name stays a $
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=COLOURS),
        "grid.color": "#E8E8E8",
        "legend.frameon": False,
        "lines.linewidth": 1.4,
        "lines.markersize": 4,
    }
)


def new_figure(width: float, height: float) -> Figure:
    """In inches. Made without pyplot, so it needs no display and no closing."""
    return Figure(figsize=(width, height), layout="constrained")


def add_title(figure: Figure, title: str) -> None:
    # Matplotlib's own wrapping reads a name with two $ as a formula, whatever parse_math says.
    figure.suptitle(textwrap.fill(title, width=int(11 * figure.get_figwidth())))


def save_figure(figure: Figure, path: Path, *, photographs: bool = False) -> None:
    """A PNG with no date or version in it. A chart takes a palette, to be smaller."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")
    if not photographs:
        image = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    with replacing(path) as unfinished:
        image.save(unfinished, "PNG", dpi=(figure.dpi, figure.dpi))
