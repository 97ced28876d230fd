"""Runs studies/NAME/study.yaml through the pipeline, and writes the results beside it.

Each study has a pipeline of its own under .studies/, so the root's metrics and lock stay as they
are. All share the root's DVC cache: what one has trained, another restores.
"""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import Field
from ruamel.yaml import YAML

from fakeface import hardware, params, paths
from fakeface.errors import UserError, require_known
from fakeface.files import write_json
from fakeface.report.findings import Cells
from fakeface.report.write import write_report
from fakeface.selection import Selection
from stages import run
from stages.repair import repair

PIPELINE = ("fakeface", "stages", "dvc.yaml", "data/dvc.yaml", ".dvcignore", ".dvc/config")
LOCAL_CONFIG = Path(".dvc/config.local")  # `fakeface init` may have turned analytics off there


class Study(params.Settings):
    params: dict[str, Any] = Field(default={})  # overrides of params.yaml for every run
    runs: list[dict[str, Any]] = Field(min_length=1)  # further overrides: a `dvc repro` each
    not_run: dict[str, str] = Field(default={})  # why a model, or a `dataset/model`, is absent


def main(name: str) -> None:
    require_known(
        name, [f.parent.name for f in sorted(paths.STUDIES.glob("*/study.yaml"))], "study"
    )
    folder, root = paths.STUDIES / name, paths.study_pipeline(name)
    file = folder / "study.yaml"
    study = params.parse(Study, params.read_yaml(file), file=file)
    shared = overridden(params.read_yaml(paths.PARAMS), study.params, file)
    runs = [overridden(shared, overrides, file) for overrides in study.runs]
    selections = [
        params.parse(Selection, {key: values[key] for key in Selection.model_fields}, file=file)
        for values in runs
    ]
    record = provenance()
    copy_pipeline(root)
    repair(root)
    for values in runs:
        YAML().dump(values, root / paths.PARAMS)
        dvc(root, "repro")

    cells = {cell: checks for chosen in selections for cell, checks in chosen.cells().items()}
    print(write_report(cells, folder, study.not_run, root))
    copy_metrics(cells, root, folder)
    write_json(folder / "provenance.json", record)
    print(f"\nThe study's report: {folder / 'report.html'}")


def overridden(values: dict[str, Any], overrides: dict[str, Any], file: Path) -> dict[str, Any]:
    merged = dict(values)
    for key, value in overrides.items():
        require_known(key, values, f"param in {file}:")
        both_tables = isinstance(value, dict) and isinstance(values[key], dict)
        merged[key] = overridden(values[key], value, file) if both_tables else value
    return merged


def copy_pipeline(root: Path) -> None:
    for part in map(Path, PIPELINE):
        (root / part).parent.mkdir(parents=True, exist_ok=True)
        if part.is_dir():
            shutil.rmtree(root / part, ignore_errors=True)
            shutil.copytree(part, root / part)
        else:
            shutil.copyfile(part, root / part)
    (root / LOCAL_CONFIG).unlink(missing_ok=True)
    if LOCAL_CONFIG.exists():
        shutil.copy(LOCAL_CONFIG, root / LOCAL_CONFIG)
    dvc(root, "config", "--local", "core.no_scm", "true")
    dvc(root, "cache", "dir", "--local", output(sys.executable, "-m", "dvc", "cache", "dir"))


def copy_metrics(cells: Cells, root: Path, folder: Path) -> None:
    shutil.rmtree(folder / "metrics", ignore_errors=True)
    for (dataset, model), checks in cells.items():
        for name in ("audit", model, *(f"{model}.{check}" for check in checks)):
            file = paths.metrics(dataset, name)
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(root / file, folder / file)


def provenance() -> dict[str, Any]:
    return {
        "commit": output("git", "rev-parse", "HEAD"),
        "uncommitted_changes": bool(output("git", "status", "--short", *PIPELINE, "params.yaml")),
        "cpu": hardware.cpu_name(),
        "gpus": hardware.nvidia_cards(),
        "versions": {name: version(name) for name in ("tensorflow", "keras", "dvc")},
    }


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def dvc(root: Path, *arguments: str) -> None:
    if subprocess.run([sys.executable, "-m", "dvc", *arguments], cwd=root).returncode:
        raise UserError("The study stopped, for the reason above. The same command goes on.")


if __name__ == "__main__":
    run(main)
