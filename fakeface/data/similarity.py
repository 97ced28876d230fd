"""Finds the images that show one picture: resized, recompressed or mirrored."""

from collections.abc import Iterator

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

from fakeface.data.images import UnreadableImage, decode

SIDE = 32  # of a thumbnail
FREQUENCIES = 16  # compared along each side
# Copies correlate above 0.98; different people, aligned alike, rarely above 0.85.
MIN_CORRELATION = 0.95
# A shared background can carry the correlation, so no spot may differ by more grey levels.
MAX_DIFFERENCE = 12
BLOCK = 128  # images that are compared with one another
ROUNDS = 16  # of dealing similar images into blocks
MIRROR = np.tile(
    np.array([1, -1], np.float32), FREQUENCIES**2 // 2
)  # odd columns change their sign


def thumbnail(content: bytes) -> np.ndarray:
    """Grey, SIDE×SIDE. An unreadable image gives a blank one, which resembles nothing."""
    try:
        return grey_thumbnail(decode(content, at_least=2 * SIDE))
    except UnreadableImage:
        return np.zeros((SIDE, SIDE), np.uint8)


def grey_thumbnail(rgb: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def join(sets: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Renumbers `sets` so that the elements first[i] and second[i] are in one set."""
    links = coo_array((np.ones(len(first)), (sets[first], sets[second])), (len(sets), len(sets)))
    return connected_components(links, directed=False)[1][sets]


@threadpool_limits.wrap(limits=1)  # the products are too small to share among cores
def same_picture(thumbnails: np.ndarray, pictures: np.ndarray, families: np.ndarray) -> np.ndarray:
    """A number per image, shared by copies. `pictures` numbers the copies already known.

    Members of a family are not compared with one another.
    """
    spectra = _spectra(thumbnails)
    unmirrored = np.where(MIRROR < 0, np.abs(spectra), spectra)
    unmirrored -= unmirrored.mean(axis=0)  # what all portraits share would fix most of the bits
    for blocks in alike_blocks(unmirrored, BLOCK):
        pairs = []
        for block in blocks:
            known = _equal_pairs(pictures[block]) | _equal_pairs(families[block])
            pairs.append(block[_closest_copies(spectra[block], thumbnails[block], known)])
        pictures = join(pictures, *np.hstack(pairs))
    return pictures


def alike_blocks(vectors: np.ndarray, size: int) -> Iterator[list[np.ndarray]]:
    """For each of several rounds, the row numbers dealt into blocks of at most `size`.

    Each round sorts the rows by a random hash under which similar ones lie close. Comparing only
    within blocks takes n log n time, however many are alike.
    """
    random = np.random.default_rng(0)
    for _ in range(ROUNDS):
        bits = vectors @ random.standard_normal((vectors.shape[1], 64), np.float32) > 0
        order = np.argsort(np.packbits(bits, axis=1).view(">u8").ravel(), kind="stable")
        yield np.array_split(order, -(-len(order) // size))


def _spectra(thumbnails: np.ndarray) -> np.ndarray:
    """Unit vectors of cosine coefficients, weighted by frequency: outlines count, not shading."""
    frequency = np.arange(FREQUENCIES)
    basis = np.cos(np.outer(frequency, np.arange(SIDE) + 0.5) * np.pi / SIDE) / np.sqrt(SIDE / 2)
    basis[0] /= np.sqrt(2)
    weights = np.hypot(*np.meshgrid(frequency, frequency)).reshape(-1, 1)
    transform = (np.kron(basis, basis) * weights).T.astype(np.float32)
    pixels = thumbnails.reshape(len(thumbnails), -1)
    spectra = np.vstack([pixels[at : at + 4096] @ transform for at in range(0, len(pixels), 4096)])
    # The floor keeps the rounding noise of a blank image from becoming a unit vector.
    spectra /= np.maximum(np.linalg.norm(spectra, axis=1, keepdims=True), 1)
    return spectra


def _equal_pairs(values: np.ndarray) -> np.ndarray:
    return values[:, None] == values


def _closest_copies(spectra: np.ndarray, thumbnails: np.ndarray, known: np.ndarray) -> np.ndarray:
    """2×k: each image beside its closest match outside `known`, where that is a copy."""
    correlation = np.maximum(spectra @ spectra.T, (spectra * MIRROR) @ spectra.T)
    correlation[known] = 0
    first = np.flatnonzero(correlation.max(axis=1) >= MIN_CORRELATION)
    second = correlation[first].argmax(axis=1)
    one, other = thumbnails[first].astype(np.int16), thumbnails[second]
    difference = np.minimum(_worst_spot(one - other), _worst_spot(one - other[:, :, ::-1]))
    return np.stack([first, second])[:, difference <= MAX_DIFFERENCE]


def _worst_spot(differences: np.ndarray) -> np.ndarray:
    """The largest mean over 2×2 pixels, which forgives an edge that resampling has nudged."""
    rows = differences[:, 1:] + differences[:, :-1]
    return np.abs(rows[:, :, 1:] + rows[:, :, :-1]).max(axis=(1, 2)) / 4
