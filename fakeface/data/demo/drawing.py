"""Draws cartoon portraits, and frames them as a camera would."""

import cv2
import numpy as np

CANVAS = 192  # a portrait's side; the face is at its centre, and a view shows only a part
VIEW = 128
PALE_SKIN = np.array([238, 200, 175])
DARK_SKIN = np.array([110, 72, 52])
GRAIN = (0.5, 10.0)  # varied, so that a file's size says little about smoothing by a forger


def skin_colour(random: np.random.Generator) -> np.ndarray:
    return PALE_SKIN + random.random() * (DARK_SKIN - PALE_SKIN) + random.normal(0, 4, 3)


def draw_oval(
    canvas: np.ndarray,
    centre: tuple[float, float],
    radii: tuple[float, float],
    colour: np.ndarray,
    arc: tuple[int, int] = (0, 360),
    thickness: int = cv2.FILLED,
) -> None:
    """`centre` counts from the middle of the canvas."""
    x, y, across, down = (round(value) for value in (*np.add(centre, CANVAS / 2), *radii))
    paint = np.clip(colour, 0, 255).tolist()
    cv2.ellipse(canvas, (x, y), (across, down), 0, *arc, paint, thickness, cv2.LINE_AA)


def draw_portrait(random: np.random.Generator, skin: np.ndarray) -> np.ndarray:
    """A new person before a new background, as uint8 RGB."""
    between = random.uniform
    backdrop = np.clip(between(70, 190) + random.normal(0, 22, (4, 4, 3)), 0, 255)
    canvas = cv2.resize(backdrop.astype(np.uint8), (CANVAS, CANVAS), interpolation=cv2.INTER_CUBIC)
    hair = between(20, 170) * np.array([1, between(0.6, 0.9), between(0.3, 0.7)])
    width, height = between(36, 43), between(47, 54)

    if random.random() < 0.45:
        draw_oval(canvas, (0, 4), (width + between(7, 14), height + between(8, 18)), hair)
    draw_oval(canvas, (0, 92), (between(58, 76), 40), between(30, 220, 3))
    draw_oval(canvas, (0, 48), (17, 20), skin * 0.85)
    for side in (-1, 1):
        draw_oval(canvas, (side * width, 0), (6, 10), skin * 0.92)
    draw_oval(canvas, (0, 0), (width, height), skin)
    if random.random() < 0.9:
        draw_oval(canvas, (0, 22 - height), (width - 1, between(24, 32)), hair, (180, 360))
    _draw_features(canvas, random, skin, hair)

    light = 1 + between(-0.15, 0.15) * np.linspace(-1, 1, CANVAS, dtype=np.float32)[:, None]
    grain = between(*GRAIN) * random.standard_normal((CANVAS, CANVAS, 1), np.float32)
    return np.clip(canvas * light + grain, 0, 255).astype(np.uint8)


def _draw_features(
    canvas: np.ndarray, random: np.random.Generator, skin: np.ndarray, hair: np.ndarray
) -> None:
    between = random.uniform
    eye_x, eye_y, opening = between(14, 19), between(-11, -6), between(3, 5)
    iris, brow_y, brow_arch = between(20, 130, 3), eye_y - between(6, 10), between(1, 5)
    wears_glasses = random.random() < 0.2
    for x in (-eye_x, eye_x):
        draw_oval(canvas, (x, eye_y), (8, opening), np.full(3, 235))
        draw_oval(canvas, (x, eye_y), (3, 3), iris)
        draw_oval(canvas, (x, eye_y), (1, 1), np.zeros(3))
        draw_oval(canvas, (x, brow_y), (9, brow_arch), hair * 0.7, (195, 345), 2)
        if wears_glasses:
            draw_oval(canvas, (x, eye_y), (12, 9), np.full(3, 40), thickness=1)
    draw_oval(canvas, (0, between(7, 12)), (between(4, 8), 4), skin * 0.7, (0, 180), 2)

    mouth, lips = (0, between(23, 29)), skin * np.array([0.85, 0.5, 0.55])
    half_width, smile = between(9, 17), between(2, 8)
    if random.random() < 0.5:
        draw_oval(canvas, mouth, (half_width, smile), np.full(3, 225), (0, 180))
    draw_oval(canvas, mouth, (half_width, smile), lips, (0, 180), 2)


def random_pose(random: np.random.Generator) -> np.ndarray:
    """Tilt in degrees, zoom, and the shifts across and down in pixels."""
    return random.uniform((-9, 0.95, -5, -5), (9, 1.12, 5, 5))


def view(portrait: np.ndarray, pose: np.ndarray) -> np.ndarray:
    tilt, zoom, *shift = pose
    transform = cv2.getRotationMatrix2D((CANVAS / 2, CANVAS / 2), tilt, zoom)
    transform[:, 2] += np.add(shift, (VIEW - CANVAS) / 2)
    return cv2.warpAffine(portrait, transform, (VIEW, VIEW), borderMode=cv2.BORDER_REFLECT)
