"""Which FaceForensics++ videos the settings ask for, and where the official layout has them."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from fakeface.data.ffpp.official import Splits
from fakeface.params import Settings

Method = Literal["Deepfakes", "Face2Face", "FaceSwap", "NeuralTextures", "FaceShifter"]


class FfppDownload(Settings):
    methods: list[Method] = Field(min_length=1)
    compression: Literal["raw", "c23", "c40"] = "c23"
    pairs: int = Field(ge=3, le=500, strict=True)  # at least one for each split


@dataclass(frozen=True)
class Video:
    name: str
    compression: str
    method: str = ""  # empty for a real video

    @property
    def path(self) -> str:
        """The same on the server and on disk."""
        kind = (
            f"manipulated_sequences/{self.method}" if self.method else "original_sequences/youtube"
        )
        return f"{kind}/{self.compression}/videos/{self.name}"


def select_pairs(official: Splits, count: int) -> Splits:
    """The first pairs of each split, `count` in all, in the official proportions."""
    share = count / sum(map(len, official.values()))
    sizes = {split: max(1, round(share * len(official[split]))) for split in ("val", "test")}
    sizes["train"] = count - sum(sizes.values())
    return {split: pairs[: sizes[split]] for split, pairs in official.items()}


def videos_of(splits: Splits, settings: FfppDownload) -> list[Video]:
    """Both real videos of every pair, and each method's two fakes."""
    videos = []
    for pairs in splits.values():
        for pair in pairs:
            for target, source in (pair, pair[::-1]):
                videos.append(Video(f"{target}.mp4", settings.compression))
                videos += (
                    Video(f"{target}_{source}.mp4", settings.compression, method)
                    for method in dict.fromkeys(settings.methods)
                )
    return videos
