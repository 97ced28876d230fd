"""The Deepfake Detection Challenge: folders of clips, each with a metadata.json."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from fakeface.data.source import Label
from fakeface.data.video.clips import Clip, read_listing
from fakeface.errors import UserError

METADATA = "metadata.json"
EXPECTED = 'an entry per file, such as {"a.mp4": {"label": "FAKE", "original": "b.mp4"}}'
ANY_CASE = BeforeValidator(lambda value: str(value).strip().lower())


class Entry(BaseModel):
    label: Annotated[Label, ANY_CASE]
    original: str | None = None
    split: Annotated[Literal["train", "val", "test"], ANY_CASE] | None = None


def read_dfdc(folder: Path, names: list[str]) -> list[Clip]:
    present = {name.lower(): name for name in names}
    entries: dict[str, Entry] = {}
    for part in sorted({PurePosixPath(name).parent for name in names}):
        metadata = folder / part / METADATA
        if not metadata.exists():
            continue
        for file, entry in read_listing(metadata, dict[str, Entry], EXPECTED).items():
            if PurePosixPath(file).name != file:
                raise UserError(f"{metadata} lists {file!r}. Give file names without a folder.")
            # A listed clip that is absent stays in, to be named with the unreadable ones.
            name = str(part / file)
            entries[present.get(name.lower(), name)] = entry

    reals = {_id_of(name): name for name, entry in entries.items() if entry.label == "real"}
    clips = []
    for name, entry in entries.items():
        is_fake, group = entry.label == "fake", _id_of(entry.original or name)
        clip = Clip(
            name,
            entry.label,
            group,
            method="DFDC" if is_fake else "",  # the metadata does not say which
            original=reals.get(group, "") if is_fake else "",
            official_split=entry.split or "",
        )
        clips.append(clip)
    return clips


def _id_of(name: str) -> str:
    return PurePosixPath(name).stem.lower()
