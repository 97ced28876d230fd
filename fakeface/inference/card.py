"""The files in a trained model's folder, and the card that describes it."""

from pathlib import Path
from typing import Any

from fakeface.errors import UserError
from fakeface.files import read_json, write_json

FORMAT_VERSION = 2
WEIGHTS = "weights.safetensors"
CARD = "card.json"


def weights_file(folder: Path) -> Path:
    if not (folder / WEIGHTS).is_file():
        raise UserError(f"{folder} has no {WEIGHTS}. Copy the folder whole, or `dvc pull` it.")
    return folder / WEIGHTS


def save_card(card: dict[str, Any], folder: Path) -> None:
    write_json(folder / CARD, {"format_version": FORMAT_VERSION} | card)


def read_card(folder: Path) -> dict[str, Any]:
    try:
        card = read_json(folder / CARD)
        version = card["format_version"]
        if version not in range(1, FORMAT_VERSION + 1):
            raise UserError(
                f"{folder} is in model format {version}, and this fakeface reads formats up to "
                f"{FORMAT_VERSION}. Upgrade fakeface."
            )
        _ = card["model"], card["settings"], card["data"]["preparation"]["size"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{folder} has no readable {CARD}. Give a folder such as data/models/<dataset>/<model>."
        ) from error
    return card
