"""Extracts the frames of the videos that params.yaml describes under video.NAME."""

from fakeface import params, paths
from fakeface.data.source import SkipUnreadable
from fakeface.data.video.folders import VideoFolder, extract_source
from stages import run


def main(name: str) -> None:
    settings = params.load(VideoFolder, "video", name)
    print(extract_source(settings, paths.source(name), params.load(SkipUnreadable).skip_unreadable))


if __name__ == "__main__":
    run(main)
