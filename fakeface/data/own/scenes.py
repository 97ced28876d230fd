"""Finds the clips and photos that show one scene, though a face in it has been changed."""

from collections.abc import Iterator

import cv2
import numpy as np
import pandas as pd

from fakeface.data.similarity import SIDE, alike_blocks, grey_thumbnail
from fakeface.data.video.reading import Video
from fakeface.data.video.tracking import spread

EVERY = 4  # frames
MAX_FRAMES = 64  # per clip
BLOCK = 512  # pictures that are compared with one another
CANDIDATES = 3  # per file and class
MIN_CORRELATION = 0.5
EDGE = 6  # grey levels above or below the surroundings
MIN_EDGES = 0.03  # of a picture; one with fewer is too plain to recognise
# The share of edges that two pictures have in common.
SAME_SCENE = 0.6
ORIGINAL = 0.4  # enough, even on the rim alone, to tie a fake to the closest real file
# What lies around the face in a close-up.
RIM = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2) / [[[0.36]], [[0.3]]]) > SIDE
WEIGHTS = np.where(RIM[::2, ::2], 1, 0.4).astype(np.float32)


def clip_thumbnails(video: Video) -> np.ndarray:
    frames = video.frames(spread(range(0, video.length, EVERY), MAX_FRAMES), (4 * SIDE, 4 * SIDE))
    return np.stack([grey_thumbnail(np.ascontiguousarray(frame)) for frame in frames])


def same_scenes(
    thumbnails: list[np.ndarray], is_fake: np.ndarray
) -> tuple[list[tuple[int, int]], dict[int, int]]:
    """Pairs of files, and the original of each fake. A file has one thumbnail or more."""
    pairs = []
    closest: dict[int, tuple[float, int]] = {}
    for one, other in _candidates(thumbnails, is_fake):
        whole, rim = agreement(thumbnails[one], thumbnails[other])
        if whole >= SAME_SCENE:
            pairs.append((one, other))
        if is_fake[one] != is_fake[other] and max(whole, rim) >= ORIGINAL:
            fake, real = (one, other) if is_fake[one] else (other, one)
            closest[fake] = max(closest.get(fake, (0.0, 0)), (whole + rim, real))
    originals = {fake: real for fake, (_, real) in closest.items()}
    return pairs + list(originals.items()), originals


def agreement(one: np.ndarray, other: np.ndarray) -> tuple[float, float]:
    """The share of common edges, in the whole picture and on its rim.

    It is the median over the frames' best matches, for the file that the other covers better.
    So an excerpt agrees with its clip, while a title card that two clips share counts for little.
    """
    one, other = _detail(one), _detail(other)
    correlation = _vectors(one) @ _vectors(other).T
    sides = ((one, other[correlation.argmax(axis=1)]), (other, one[correlation.argmax(axis=0)]))
    whole, rim = (
        max(float(np.median(_shared_edges(a * part, b * part))) for a, b in sides)
        for part in (1, RIM)
    )
    return whole, rim


def _detail(thumbnails: np.ndarray) -> np.ndarray:
    """Each pixel less its surroundings, which takes away the lighting."""
    pixels = thumbnails.astype(np.float32)
    return pixels - np.stack([cv2.blur(picture, (3, 3)) for picture in pixels])


def _vectors(detail: np.ndarray) -> np.ndarray:
    """Unit vectors, clipped so that no strong edge, such as a pasted face's, outweighs the rest."""
    coarse = detail.reshape(-1, SIDE // 2, 2, SIDE // 2, 2).sum(axis=(2, 4))
    vectors = (coarse.clip(-EDGE, EDGE) * WEIGHTS).reshape(len(detail), -1)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)


def _shared_edges(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    strength = np.maximum(np.abs(one), np.abs(other))
    edges = strength >= EDGE
    shared = edges & (np.abs(one - other) <= strength / 3)
    return shared.sum(axis=(1, 2)) / np.maximum(edges.sum(axis=(1, 2)), MIN_EDGES * SIDE**2)


def _candidates(thumbnails: list[np.ndarray], is_fake: np.ndarray) -> Iterator[tuple[int, int]]:
    """For each file, the few of each class that hold the closest matches of its frames."""
    files = np.repeat(np.arange(len(thumbnails)), list(map(len, thumbnails)))
    vectors = np.empty((len(files), SIDE**2 // 4), np.float32)
    for pictures, start in zip(thumbnails, np.flatnonzero(np.diff(files, prepend=-1)), strict=True):
        vectors[start : start + len(pictures)] = _vectors(_detail(pictures))
    best = np.full((2, len(files)), MIN_CORRELATION, np.float32)
    match = np.full((2, len(files)), -1)
    for blocks in alike_blocks(vectors - vectors.mean(axis=0), BLOCK):
        for block in blocks:
            for side in (0, 1):
                others = block[is_fake[files[block]] == side]
                if len(others):
                    correlation = vectors[block] @ vectors[others].T
                    correlation[files[block, None] == files[others]] = 0
                    better = correlation.max(axis=1) > best[side, block]
                    best[side, block[better]] = correlation[better].max(axis=1)
                    match[side, block[better]] = files[others[correlation[better].argmax(axis=1)]]
    sides, frames = np.nonzero(match >= 0)
    votes = pd.DataFrame({"file": files[frames], "side": sides, "other": match[sides, frames]})
    top = votes.value_counts().groupby(["file", "side"]).head(CANDIDATES).index
    return iter(sorted({(min(file, other), max(file, other)) for file, _, other in top}))
