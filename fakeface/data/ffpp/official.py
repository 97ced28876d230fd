"""The authors' division of the 500 video pairs into train, val and test."""

from fakeface.download import fetch_pinned
from fakeface.files import read_json

COMMIT = "b952e41cba017eb37593c39e12bd884a934791e1"
FOLDER_URL = f"https://raw.githubusercontent.com/ondyari/FaceForensics/{COMMIT}/dataset/splits"
SHA256 = {
    "train": "e59386911255e6fb0a79a7808ec2210536b8c0474268342694c4bca766d1b347",
    "val": "b48cc511f66938e05356aaa9c67e150b1e3638c355db3d745225b0022884b36e",
    "test": "886f5a0da623c25820692e0d8dc33d197ddb1db527a7f1cfcb9bcbca60fe4f40",
}

Splits = dict[str, list[tuple[str, str]]]


def official_splits() -> Splits:
    """From FAKEFACE_DATA/ffpp-splits/, the user cache or the authors' repository."""
    splits = {}
    for split, sha256 in SHA256.items():
        file = fetch_pinned(
            f"ffpp-splits/{split}.json",
            [f"{FOLDER_URL}/{split}.json"],
            sha256,
            f"the official FaceForensics++ {split} list",
        )
        splits[split] = [(first, second) for first, second in read_json(file)]
    return splits
