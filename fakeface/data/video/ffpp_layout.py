"""FaceForensics++: <kind>_sequences/<origin or method>/<compression>/videos/<ids>.mp4."""

import re
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from fakeface.data.ffpp.official import Splits, official_splits
from fakeface.data.source import SPLITS
from fakeface.data.video.clips import Clip, read_listing
from fakeface.errors import UserError

PLACE = r"(?P<origin>[^/]+)/(?P<compression>raw|c23|c40)/videos"
# Only the actors' clips have a scene.
REAL = re.compile(rf"original_sequences/{PLACE}/(?P<target>[^_/]+)(?P<scene>__[^/]+)?\.\w+", re.I)
FAKE = re.compile(
    rf"manipulated_sequences/{PLACE}/(?P<target>[^_/]+)_(?P<source>[^_/]+)"
    r"((?P<scene>__[^/]+)__[^_/]+)?\.\w+",
    re.I,
)


def read_ffpp(folder: Path, names: list[str]) -> list[Clip]:
    reals = [match for match in map(REAL.fullmatch, names) if match]
    fakes = [match for match in map(FAKE.fullmatch, names) if match]
    if not reals and not fakes:
        return []
    compressions = sorted({match["compression"].lower() for match in reals + fakes})
    if len(compressions) > 1:
        raise UserError(
            f"{folder} mixes the compressions {' and '.join(compressions)}, which would repeat "
            "clips or give labels away. Use a folder with one of them."
        )

    split_of, group_of = _splits_and_groups(folder, reals + fakes)
    originals = {match.group("target", "scene"): match.string for match in reals}
    clips = []
    for match in reals + fakes:
        target, is_fake, is_actor = match["target"], match.re is FAKE, bool(match["scene"])
        clip = Clip(
            match.string,
            "fake" if is_fake else "real",
            # Swaps link all 28 actors, so a group is the one who was filmed.
            group=f"actor_{target}" if is_actor else group_of[target],
            method=match["origin"] if is_fake else "",
            original=originals.get((target, match["scene"]), "") if is_fake else "",
            # The official lists leave the actors out; in training they change no test score.
            official_split="train" if is_actor else split_of.get(target, ""),
        )
        clips.append(clip)
    return clips


def _splits_and_groups(
    folder: Path, matches: list[re.Match[str]]
) -> tuple[dict[str, str], dict[str, str]]:
    """By video id. Two videos that are listed as a pair, or share a fake, are one group."""
    splits = _read_splits(folder / "splits") if (folder / "splits").is_dir() else official_splits()
    split_of: dict[str, str] = {}
    for split, pairs in splits.items():
        for video in (video for pair in pairs for video in pair):
            if split_of.setdefault(video, split) != split:
                raise UserError(
                    f"{folder / 'splits'} has video {video} in both {split_of[video]} and {split}. "
                    "Remove it from one."
                )

    links = [pair for pairs in splits.values() for pair in pairs]
    links += [
        (match["target"], match["source" if match.re is FAKE else "target"])
        for match in matches
        if not match["scene"]
    ]
    linked = DisjointSet(video for link in links for video in link)
    for link in links:
        linked.merge(*link)
    return split_of, {video: min(linked.subset(video)) for video in linked}


def _read_splits(folder: Path) -> Splits:
    expected = 'pairs of video ids, such as [["000", "003"]]'
    return {
        split: read_listing(folder / f"{split}.json", list[tuple[str, str]], expected)
        for split in SPLITS
    }
