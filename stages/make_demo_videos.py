"""Draws the clips of the `demo_video` data set."""

from fakeface import params, paths
from fakeface.data.demo.videos import DemoVideos, write_demo_videos
from stages import run


def main() -> None:
    settings = params.load(DemoVideos, "demo", "videos")
    write_demo_videos(paths.videos("demo_video"), settings)
    print(f"demo_video: drew {settings.pairs} pairs of clips, and their fakes.")


if __name__ == "__main__":
    run(main)
