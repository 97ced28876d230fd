"""What happens to a picture on its way round the web. Each takes uint8 RGB and a strength."""

import io
import zlib

import cv2
import numpy as np
from PIL import Image


def jpeg(image: np.ndarray, quality: float) -> np.ndarray:
    Image.fromarray(image).save(file := io.BytesIO(), "JPEG", quality=round(quality))
    return np.asarray(Image.open(file))


def downscale(image: np.ndarray, share: float) -> np.ndarray:
    height, width = (max(1, round(side * share)) for side in image.shape[:2])
    return np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BICUBIC))


def blur(image: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def noise(image: np.ndarray, sigma: float) -> np.ndarray:
    """Seeded by the image, so that neither order nor threads change it."""
    random = np.random.default_rng(zlib.crc32(image.tobytes()))
    noisy = image + sigma * random.standard_normal(image.shape, np.float32)
    return noisy.round().clip(0, 255).astype(np.uint8)


def crop(image: np.ndarray, share: float) -> np.ndarray:
    height, width = image.shape[:2]
    top, left = int(height * share), int(width * share)
    return image[top : height - top, left : width - left]


def shift(image: np.ndarray, share: float) -> np.ndarray:
    """Down and to the right, by whole pixels. The uncovered strip is mirrored."""
    height, width = image.shape[:2]
    down, right = round(height * share), round(width * share)
    return np.pad(image, ((down, 0), (right, 0), (0, 0)), "reflect")[:height, :width]


DEGRADATIONS = {kind.__name__: kind for kind in (jpeg, downscale, blur, noise, crop, shift)}
