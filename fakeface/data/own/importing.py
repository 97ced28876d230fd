"""Makes a source of a user's folder, which is only ever read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fakeface.data.messages import as_text, report_unreadable, some
from fakeface.data.own.groups import group_keys, name_groups
from fakeface.data.own.kinds import kinds_of, require_no_new_kind
from fakeface.data.own.layout import Layout, is_video, read_layout
from fakeface.data.own.looking import Look, look_at
from fakeface.data.own.scenes import same_scenes
from fakeface.data.own.settings import Kind, OwnFolder
from fakeface.data.source import BYTES_OF_INDEX, Item, Provenance, write_source
from fakeface.data.video.clips import Clip
from fakeface.data.video.extraction import Extraction
from fakeface.data.video.folders import read_marks
from fakeface.disk import require_space
from fakeface.errors import UserError

NAMED_UNREADABLE = 20
LEFT_OUT = {
    "files_without_label": "as nothing gives them a class",
    "other_files": "as neither images nor videos in a supported format",
    "hidden_files": "as hidden",
}


@dataclass(frozen=True)
class Imported:
    photos: dict[str, Look]
    kinds: list[Kind]
    grouped_by: list[str]


def import_folder(settings: OwnFolder, target: Path, skip_unreadable: bool) -> Imported:
    """Writes the source in `target`, and prints what it finds."""
    folder, layout = settings.path, read_layout(settings)
    _describe(folder, layout)
    ways = group_keys(layout, settings.group_by)
    names = [file.name for file in layout.files]
    # A published layout says which clips belong together, and extraction checks them.
    looks, unreadable = look_at(folder, [] if layout.published else names)
    report_unreadable(folder, unreadable | layout.missing, skip_unreadable, NAMED_UNREADABLE)

    compared = [file for file in layout.files if file.name in looks and settings.group_by != "none"]
    links, originals = _scene_links(compared, looks) if compared else ([], {})
    groups = name_groups(names, ways.values(), links)
    files = [
        replace(file, group=groups[file.name], original=originals.get(file.name, file.original))
        for file in layout.files
        if file.name not in unreadable
    ]
    photos = [file for file in files if not is_video(file.name)]
    clips = [replace(f, group=f.group or f.name) for f in files if is_video(f.name)]
    photo_looks = {photo.name: looks[photo.name] for photo in photos}
    kinds = kinds_of(photo_looks, bool(clips))
    require_no_new_kind(target, settings, kinds, photo_looks)
    require_space(target, sum((folder / f.name).stat().st_size + BYTES_OF_INDEX for f in photos))

    left_out = Counter(
        files_without_label=len(layout.left_out["files_without_label"]),
        unreadable_images=sum(not is_video(name) for name in unreadable),
        unreadable_videos=sum(map(is_video, unreadable)),
        missing_files=len(layout.missing),
    )
    provenance = Provenance(
        read_marks(layout.published or folder),
        face_margin=settings.margin if settings.crop_faces and not photos else None,
    )

    def items() -> Iterator[Item]:
        for photo in photos:
            content = (folder / photo.name).read_bytes()
            yield Item(photo.name, photo.label, content, photo.group, photo.official_split)
        if clips:
            extraction = Extraction(folder, clips, settings, skip_unreadable)
            yield from extraction.items()
            left_out.update(extraction.left_out)
            if left_out["videos_without_face"] == len(clips):
                raise UserError(f"No video in {folder} shows a face. Pass --whole to keep frames.")
        provenance.counts = dict(sorted((+left_out).items()))

    write_source(target, map(_with_safe_names, items()), provenance)
    return Imported(photo_looks, kinds, [*ways, *["content"] * bool(links)])


def _scene_links(
    files: list[Clip], looks: dict[str, Look]
) -> tuple[list[tuple[str, str]], dict[str, str]]:
    """Pairs of names, and the original of each fake clip that matches it frame by frame."""
    names = [file.name for file in files]
    pairs, closest = same_scenes(
        [looks[name].thumbnails for name in names], np.array([f.label == "fake" for f in files])
    )
    originals = {}
    for fake, real in ((names[one], names[other]) for one, other in closest.items()):
        if is_video(fake) and looks[fake].frames == looks[real].frames:
            originals[fake] = real
    return [(names[one], names[other]) for one, other in pairs], originals


def _with_safe_names(item: Item) -> Item:
    path, group, video = map(as_text, (item.path, item.group, item.video))
    return replace(item, path=path, group=group, video=video)


def _describe(folder: Path, layout: Layout) -> None:
    print(f"Reading {as_text(str(folder))} by {layout.description}.")
    counts = Counter((is_video(file.name), file.label) for file in layout.files)
    for videos, kind in (False, "Photos"), (True, "Videos"):
        if counts[videos, "real"] + counts[videos, "fake"]:
            print(f"  {kind}: {counts[videos, 'real']:,} real and {counts[videos, 'fake']:,} fake")
    for reason, names in layout.left_out.items():
        if names:
            print(f"  Left out, {LEFT_OUT[reason]}: {some(names)}")
