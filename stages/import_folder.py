"""Makes the source NAME from the user's own files, which params.yaml names under folder.NAME."""

from fakeface import params, paths
from fakeface.data.own import handover
from fakeface.data.own.importing import import_folder
from fakeface.data.own.listing import fingerprint
from fakeface.data.own.settings import OwnFolder
from fakeface.data.source import SkipUnreadable
from stages import run


def main(name: str) -> None:
    settings = params.load(OwnFolder, "folder", name)
    skip_unreadable = params.load(SkipUnreadable).skip_unreadable
    key = handover.key_of(settings, fingerprint(settings), skip_unreadable)
    if handover.take(paths.added_source(name), key, paths.source(name)):
        print(f"{name}: nothing has changed since `fakeface add` read it.")
    else:
        import_folder(settings, paths.source(name), skip_unreadable)


if __name__ == "__main__":
    run(main)
