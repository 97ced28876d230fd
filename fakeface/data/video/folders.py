"""Makes a source of a folder of videos in a known layout."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from fakeface.data.messages import some
from fakeface.data.source import Item, Provenance, write_source
from fakeface.data.video.celebdf_layout import read_celebdf
from fakeface.data.video.clips import read_listing, videos_in
from fakeface.data.video.dfdc_layout import read_dfdc
from fakeface.data.video.extraction import Extraction, Sampling
from fakeface.data.video.ffpp_layout import read_ffpp
from fakeface.errors import UserError

Mark = Literal["demo", "partial", "leaky_split"]
# Each layout's reader, and a path that it would recognise.
LAYOUTS = {
    "ffpp": (read_ffpp, "original_sequences/youtube/c23/videos/000.mp4"),
    "celebdf": (read_celebdf, "Celeb-real/id0_0000.mp4"),
    "dfdc": (read_dfdc, "dfdc_train_part_0/a.mp4, beside a metadata.json"),
}


class VideoFolder(Sampling):
    layout: Literal["ffpp", "celebdf", "dfdc"]
    folder: Path


def extract_source(settings: VideoFolder, target: Path, skip_unreadable: bool) -> str:
    """Writes the source in `target`, and returns a line about it."""
    folder = settings.folder
    if not folder.is_dir():
        raise UserError(
            f"{folder} is not a folder. Check video.{target.name}.folder in params.yaml."
        )
    read_layout, example = LAYOUTS[settings.layout]
    names = videos_in(folder)
    clips = read_layout(folder, names)
    if not clips:
        raise UserError(
            f"{folder} has no videos in the {settings.layout} layout, such as {example}. "
            f"Check `layout` and `folder` under video.{target.name} in params.yaml."
        )

    extraction = Extraction(folder, clips, settings, skip_unreadable)
    strays = sorted(set(names) - {clip.name for clip in clips})
    if strays:
        extraction.left_out["videos_outside_layout"] = len(strays)
        print(f"Left out of {folder}, as not in the {settings.layout} layout: {some(strays)}")
    provenance = Provenance(
        read_marks(folder), face_margin=settings.margin if settings.crop_faces else None
    )

    def items() -> Iterator[Item]:
        yield from extraction.items()
        provenance.counts = dict(sorted((+extraction.left_out).items()))

    manifest = write_source(target, items(), provenance)
    fakes = int((manifest["label"] == "fake").sum())
    left_out = ", ".join(f"{n} {why.replace('_', ' ')}" for why, n in provenance.counts.items())
    return (
        f"{target.name}: {len(manifest) - fakes} real and {fakes} fake frames from "
        f"{manifest['video'].nunique()} videos. Left out: {left_out or 'nothing'}."
    )


def read_marks(folder: Path) -> list[str]:
    path = folder / "marks.json"
    if not path.exists():
        return []
    return sorted(set(read_listing(path, list[Mark], 'a list of marks, such as ["demo"]')))
