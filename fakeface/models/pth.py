"""Reads the tensors of a PyTorch `.pth` file, without PyTorch and without running its code."""

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

STORAGE_TYPES = {"FloatStorage": "<f4", "HalfStorage": "<f2", "LongStorage": "<i8"}


class View(NamedTuple):
    """Where a tensor lies in a storage, in elements."""

    storage: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class TableOfContents(pickle.Unpickler):
    """Admits only the few names that a dictionary of tensors needs."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, encoding="latin1")
        self.types: dict[str, np.dtype] = {}

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if module == "torch._utils" and name in ("_rebuild_tensor", "_rebuild_tensor_v2"):
            return lambda *fields: View(*fields[:4])
        if (module, name) == ("torch._utils", "_rebuild_parameter"):
            return lambda view, *_: view
        if module == "torch" and name in STORAGE_TYPES:
            return STORAGE_TYPES[name]
        raise pickle.UnpicklingError(f"it holds {module}.{name}, not only tensors")

    def persistent_load(self, reference: Any) -> str:
        _, dtype, key, *_ = reference
        self.types[key] = np.dtype(dtype)
        return key


def read_pth(path: Path) -> dict[str, np.ndarray]:
    storages = {}
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            root = archive.namelist()[0].partition("/")[0]
            contents = TableOfContents(archive.open(f"{root}/data.pkl"))
            views = contents.load()
            for key, dtype in contents.types.items():
                storages[key] = np.frombuffer(archive.read(f"{root}/data/{key}"), dtype)
    else:  # before PyTorch 1.6: three header pickles, the tensors, the storages' order, the data
        with path.open("rb") as file:
            for _ in range(3):
                TableOfContents(file).load()
            contents = TableOfContents(file)
            views = contents.load()
            for key in TableOfContents(file).load():
                count = int.from_bytes(file.read(8), "little")
                dtype = contents.types[key]
                storages[key] = np.frombuffer(file.read(count * dtype.itemsize), dtype)
    return {name: tensor_at(view, storages[view.storage]) for name, view in views.items()}


def tensor_at(view: View, storage: np.ndarray) -> np.ndarray:
    # Unlike as_strided, this constructor checks that the view stays inside the buffer.
    strides = [stride * storage.itemsize for stride in view.strides]
    return np.ndarray(view.shape, storage.dtype, storage, view.offset * storage.itemsize, strides)
