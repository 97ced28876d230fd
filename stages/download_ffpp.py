"""Gathers the selected FaceForensics++ videos from copies, the user cache and the server."""

from fakeface import params, paths
from fakeface.data.ffpp.gathering import gather
from fakeface.data.ffpp.selection import FfppDownload
from fakeface.data.selection import Completeness
from stages import run


def main() -> None:
    settings = params.load(FfppDownload, "ffpp_download")
    linked, missing = gather(settings, params.load(Completeness).partial_data, paths.videos("ffpp"))
    gaps = f"; {missing:,} are missing, so results are marked as partial" if missing else ""
    print(f"ffpp: {linked:,} videos of {settings.pairs} pairs{gaps}")


if __name__ == "__main__":
    run(main)
