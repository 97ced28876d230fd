"""Decodes image files as people save them into plain RGB pixels, and resizes those."""

import io
import math
import re
import warnings
from pathlib import Path, PurePath

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from fakeface.errors import UnreadableFile

FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
IMAGE_SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff"})
MAX_MEGAPIXELS = 120  # admits the 108-megapixel photos of phones
MAX_BYTES = 1 << 30  # more than that many pixels take, uncompressed at 16 bits
SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|BM....\0{4}|II\*\0|MM\0\*", re.DOTALL)
CLUTTER = frozenset({".ds_store", "thumbs.db", "desktop.ini", "__macosx", "@eadir"})

# The format's name by (offset, signature).
UNSUPPORTED = {
    (4, b"ftyphei"): "HEIC",
    (4, b"ftyphev"): "HEIC",
    (4, b"ftypmif1"): "HEIC",
    (4, b"ftypmsf1"): "HEIC",
    (4, b"ftypavi"): "AVIF",
    (0, b"GIF8"): "GIF",
    (0, b"\xff\x0a"): "JPEG XL",
    (4, b"JXL "): "JPEG XL",
    (4, b"jP  "): "JPEG 2000",
    (0, b"8BPS"): "Photoshop",
    (0, b"%PDF"): "PDF",
}

# open_image applies MAX_MEGAPIXELS in place of Pillow's own limit.
Image.MAX_IMAGE_PIXELS = None
# Pillow warns of odd metadata without naming the file, and the pixels are not affected.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


class UnreadableImage(UnreadableFile):
    pass


def is_clutter(path: PurePath | str) -> bool:
    """Whether an operating system, not the user, put this file there."""
    return any(part.startswith("._") or part in CLUTTER for part in str(path).lower().split("/"))


def read_image_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise UnreadableImage("over the limit of 1 GiB for an image")
    return path.read_bytes()


def looks_like_image(path: Path) -> bool:
    """By its first bytes, for a file whose name does not tell. True of HEIC and the like too."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(16)
    unsupported = _unsupported_format(head)
    return bool(SIGNATURE.match(head)) or unsupported not in (None, "PDF", "Photoshop")


def open_image(content: bytes) -> Image.Image:
    """Reads the header only. The format is told from the content, never from a name."""
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
    except UnidentifiedImageError as error:
        raise UnreadableImage(_why_unidentified(content)) from error
    except Exception as error:  # a damaged file makes Pillow raise almost any type
        raise UnreadableImage(f"damaged or cut short ({error})") from error
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        raise UnreadableImage(
            f"{image.width}×{image.height} is over the limit of {MAX_MEGAPIXELS} megapixels"
        )
    return image


def decode(content: bytes, *, at_least: int | None = None) -> np.ndarray:
    """Upright uint8 RGB, H×W×3. With `at_least`, a JPEG may be shrunk to that side, for speed."""
    return np.asarray(_decoded(content, at_least))


def decode_resized(content: bytes, size: int) -> np.ndarray:
    """`resize` of `decode`, without two copies of the whole picture between them."""
    return _resized(_decoded(content, None), size)


def _decoded(content: bytes, at_least: int | None) -> Image.Image:
    image = open_image(content)
    if image.mode == "F":
        raise UnreadableImage("floating-point pixels are not supported; save it with 8 or 16 bits")
    try:
        if at_least:  # by a factor that divides both sides, or the picture would shift
            factor = math.gcd(*image.size, 8)
            image.draft(None, (max(at_least, image.width // factor), at_least))
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return _to_rgb(image)
    except Exception as error:  # as in open_image
        raise UnreadableImage(f"damaged or cut short ({error})") from error


def resize(image: np.ndarray, size: int) -> np.ndarray:
    """To size×size, by antialiased bicubic interpolation."""
    if image.shape[:2] == (size, size):
        return image
    return _resized(Image.fromarray(image), size)


def _resized(image: Image.Image, size: int) -> np.ndarray:
    return np.asarray(image.resize((size, size), Image.Resampling.BICUBIC))


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion clips to white
        image = Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:  # on white, as viewers show it
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _why_unidentified(content: bytes) -> str:
    if not content:
        return "the file is empty"
    if name := _unsupported_format(content):
        return f"{name} is not supported; convert it to JPEG or PNG"
    return "damaged, or not a JPEG, PNG, WebP, BMP or TIFF image"


def _unsupported_format(content: bytes) -> str | None:
    if content.startswith(b"ftypmif1", 4) and b"avif" in content[8:32]:  # a brand of both
        return "AVIF"
    found = (name for (at, start), name in UNSUPPORTED.items() if content.startswith(start, at))
    return next(found, None)
