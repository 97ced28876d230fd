"""Prepares the images of each split, and writes them as the arrays that `Packed` reads."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fakeface.data.faces import yunet_file
from fakeface.data.images import UnreadableImage, decode, decode_resized
from fakeface.data.messages import report_unreadable
from fakeface.data.parallel import map_in_order
from fakeface.data.preparation import NoFace, Preparation, prepare
from fakeface.data.source import SPLITS, Source
from fakeface.data.tally import count_classes, require_both_classes
from fakeface.disk import require_space
from fakeface.files import replacing, write_json, write_table

BYTES_PER_ROW = 300  # of images.csv

# An image, or in its place the reason why there is none.
Prepared = np.ndarray | UnreadableImage | NoFace


def pack(
    folder: Path,
    source: Source,
    table: pd.DataFrame,
    split_summary: dict[str, Any],
    preparation: Preparation,
    skip_unreadable: bool,
) -> dict[str, Any]:
    """Writes `folder` from the split table's rows, and returns its info.json."""
    name = folder.name
    advice = f"Free some space, or lower dataset.{name}.resize.size."
    require_space(folder, len(table) * (preparation.size**2 * 3 + BYTES_PER_ROW), advice)
    if preparation.align:
        yunet_file()  # fetched once, before the threads need it

    failures: dict[str, UnreadableImage | NoFace] = {}
    with ExitStack() as outputs:
        for split in SPLITS:
            paths = table["path"][table["split"] == split].tolist()
            work = partial(_prepare_file, preparation)
            images = map_in_order(work, source.contents(paths), len(paths), f"Resizing {split}")
            file = outputs.enter_context(replacing(folder / f"{split}.npy"))
            failures |= _write_array(file, zip(paths, images, strict=True), preparation.size)
        unreadable = {path: why for path, why in failures.items() if not isinstance(why, NoFace)}
        report_unreadable(f"'{name}'", unreadable, skip_unreadable)
        kept = table[~table["path"].isin(failures)]
        faceless = len(failures) - len(unreadable)
        require_both_classes(
            name,
            kept,
            f"{len(unreadable)} images are unreadable and {faceless} show no face. Add images"
            + (f", or set dataset.{name}.resize.align to false." if faceless else "."),
        )

    dropped = Counter(unreadable_images=len(unreadable), images_without_face=faceless)
    info = {
        "marks": split_summary["marks"],
        "left_out": dict(Counter(split_summary["left_out"]) + dropped),
        "preparation": preparation.model_dump() | {"face_margin": source.provenance.face_margin},
        "counts": count_classes(kept),
        "test_fingerprint": _fingerprint(kept[kept["split"] == "test"]),
    }
    write_table(folder / "images.csv", kept)
    write_json(folder / "info.json", info)
    return info


def _prepare_file(preparation: Preparation, content: bytes) -> Prepared:
    # A new exception, because the caught one's traceback would keep the image in memory.
    try:
        if preparation.align:
            return prepare(decode(content), preparation)
        return decode_resized(content, preparation.size)
    except (UnreadableImage, NoFace) as error:
        return type(error)(*error.args)


def _write_array(
    path: Path, images: Iterable[tuple[str, Prepared]], size: int
) -> dict[str, UnreadableImage | NoFace]:
    """Streams `images` into a .npy file, and returns the failures among them."""
    failures, count = {}, 0
    with path.open("wb") as file:

        def write_header() -> None:  # NumPy pads it, so that its length suits any count
            header = {"descr": "|u1", "fortran_order": False, "shape": (count, size, size, 3)}
            file.seek(0)
            np.lib.format.write_array_header_1_0(file, header)

        write_header()
        for name, image in images:
            if isinstance(image, np.ndarray):
                file.write(image.tobytes())
                count += 1
            else:
                failures[name] = image
        write_header()
    return failures


def _fingerprint(rows: pd.DataFrame) -> str:
    lines = "\n".join(sorted(rows["sha256"] + rows["label"]))
    return hashlib.sha256(lines.encode()).hexdigest()[:16]
