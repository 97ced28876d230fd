"""Celeb-DF v2: three folders of clips, and a list of those that are for testing."""

from pathlib import Path, PurePosixPath

from fakeface.data.video.clips import Clip, read_text
from fakeface.errors import UserError

TEST_LIST = "List_of_testing_videos.txt"
FAKE_FOLDER = "Celeb-synthesis"
LIST_LABELS = {"celeb-real": "1", "youtube-real": "1", FAKE_FOLDER.lower(): "0"}  # 1 is real


def read_celebdf(folder: Path, names: list[str]) -> list[Clip]:
    present = {name.lower(): name for name in names if _folder_of(name) in LIST_LABELS}
    if not present:
        return []
    tested = _read_test_list(folder / TEST_LIST)
    # A listed clip that is absent stays in, to be named with the unreadable ones.
    paths = {key: PurePosixPath(name) for key, name in (tested | present).items()}
    reals = {path.stem.lower(): key for key, path in paths.items() if not _is_fake(key)}

    clips = []
    for key, path in paths.items():
        is_fake, group = _is_fake(key), path.stem.lower()
        if is_fake:
            parts = group.split("_")
            if len(parts) != 3:
                raise UserError(f"{folder / path} must be named like id1_id0_0007.mp4.")
            # Not the person: swaps link the celebrities, and the test list shares them with the
            # rest, so keeping people apart would leave almost nothing to train on.
            group = f"{parts[0]}_{parts[2]}"
        clip = Clip(
            str(path),
            "fake" if is_fake else "real",
            group,
            method=FAKE_FOLDER if is_fake else "",
            original=str(paths[reals[group]]) if is_fake and group in reals else "",
            official_split="test" if key in tested else "train",
        )
        clips.append(clip)
    return clips


def _folder_of(name: str) -> str:
    return name.rpartition("/")[0].lower()


def _is_fake(name: str) -> bool:
    return _folder_of(name) == FAKE_FOLDER.lower()


def _read_test_list(path: Path) -> dict[str, str]:
    """The listed names, by their lower-case form."""
    names = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        label, *rest = line.strip().replace("\\", "/").split(maxsplit=1)
        name = "".join(rest)
        if label != LIST_LABELS.get(_folder_of(name)):
            raise UserError(
                f"{path}, line {number}: expected `1 Celeb-real/…`, `1 YouTube-real/…` or "
                f"`0 {FAKE_FOLDER}/…` (1 is real), but found {line!r}."
            )
        names[name.lower()] = name
    return names
