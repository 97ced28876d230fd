"""The files of a new pipeline."""

from pathlib import Path

LIBRARY = Path(__file__).resolve().parent.parent
# A wheel carries the root's files here, as pyproject.toml says. A checkout has them in place.
PACKAGED = LIBRARY / "_pipeline"
CONFIG = Path(".dvc/config")
IGNORE_LISTS = (Path(".gitignore"), Path(".dvcignore"), Path(".dvc/.gitignore"))
DEFINITIONS = (Path("dvc.yaml"), Path("data/dvc.yaml"), Path("params.yaml"))


def template() -> dict[Path, bytes]:
    """Each file's content, by its place in the pipeline."""
    root = PACKAGED if PACKAGED.is_dir() else LIBRARY.parent
    files = {name: (root / name).read_bytes() for name in (CONFIG, *IGNORE_LISTS, *DEFINITIONS)}
    return files | code_in(root / "stages") | code_in(LIBRARY)


def code_in(folder: Path) -> dict[Path, bytes]:
    return {
        file.relative_to(folder.parent): file.read_bytes()
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(
            part.startswith(".") or part in {"__pycache__", PACKAGED.name}
            for part in file.relative_to(folder).parts
        )
    }
