import importlib
import io
import json
import os
import random
import zipfile
from pathlib import Path

import pytest
from conftest import run_stage, set_params
from loopback import put, serving

from fakeface import download, paths
from fakeface.cache import user_cache
from fakeface.data.source import Source
from fakeface.errors import UserError
from stages.download_kaggle import main

API = "/api/v1/datasets.DatasetApiService/DownloadDataset"
INTROSPECT = "/api/v1/security.OAuthService/IntrospectToken"
COUNTS = {"real": 589, "fake": 700}
HARD = {
    f"{label}/{label}_{n}.jpg": random.Random(f"{label}{n}").randbytes(200)
    for label, count in COUNTS.items()
    for n in range(count)
}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


ARCHIVE = zipped(HARD | {"data.csv": b"images_id,label"})


def written(name="hard"):
    return {file.name: file.read_bytes() for file in paths.source(name).iterdir()}


@pytest.fixture(autouse=True)
def kaggle(workspace, tmp_path, monkeypatch):
    """A mock of the service. The real client reaches it as the proxy of http://localhost."""
    for name in [name for name in os.environ if name.startswith(("KAGGLE_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("VERBOSE", "false")
    monkeypatch.setenv("KAGGLE_API_ENVIRONMENT", "LOCALHOST")
    monkeypatch.setenv("KAGGLE_USERNAME", "someone")
    monkeypatch.setenv("KAGGLE_KEY", "secret-key")
    with serving(monkeypatch) as server:
        importlib.import_module("kaggle")  # slow, so not within a test's short timeout
        server.redirects[API] = f"{server.url}/archive?signature=secret-link"
        server.files["/archive"] = ARCHIVE
        yield server


@pytest.fixture
def own(tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    monkeypatch.setenv("FAKEFACE_DATA", str(tmp_path / "own"))
    return tmp_path / "own"


def test_the_stage_downloads_resumes_and_prints_no_secret(kaggle):
    kaggle.faults["/archive"] = [None, "cut"]  # the client's own request comes first
    done = run_stage("download_kaggle", "hard", VERBOSE="1")
    assert done.returncode == 0, done.stderr
    assert "100%" in done.stderr
    assert "secret" not in done.stdout + done.stderr
    _, headers, body = kaggle.log[0]
    assert headers["Authorization"].startswith("Basic")
    assert json.loads(body) == {"ownerSlug": "hamzaboulahia", "datasetSlug": "hardfakevsrealfaces"}
    assert kaggle.headers_sent_for("/archive")[-1]["Range"]
    assert not any(h["Authorization"] for h in kaggle.headers_sent_for("/archive"))
    source = Source(paths.source("hard"))
    assert list(source.contents(HARD)) == list(HARD.values())
    assert source.manifest["label"].value_counts().to_dict() == COUNTS
    assert source.provenance.marks == []

    kaggle.log.clear()
    main("hard_aligned")
    assert not kaggle.log
    assert written("hard_aligned") == written()


def test_a_token_and_an_archive_sent_without_a_redirect(kaggle, monkeypatch):
    monkeypatch.setenv("KAGGLE_API_TOKEN", "secret-token")
    kaggle.redirects.clear()
    kaggle.files |= {API: ARCHIVE, INTROSPECT: b'{"active": true, "username": "someone"}'}
    kaggle.faults[API] = [503, 429]
    main("hard")
    assert kaggle.headers_sent_for(API)[-1]["Authorization"] == "Bearer secret-token"
    assert len(Source(paths.source("hard")).manifest) == len(HARD)


@pytest.mark.parametrize(
    ("path", "fault", "message"),
    [
        (API, 401, "refused the credentials"),
        (API, 403, "accept its terms"),
        (API, 404, "moved or removed"),
        (API, 429, "Wait a few minutes"),
        (API, "hang", "sent nothing.*\n.*network"),
        ("/archive", b"<html>Sign in</html>", "not a zip"),
        ("/archive", ARCHIVE[:-100], "cut short"),
        ("/archive", ARCHIVE[:100] + b"flipped" + ARCHIVE[107:], "corrupt"),
    ],
    ids=["401", "403", "404", "429", "stall", "html", "cut", "corrupt"],
)
def test_a_failure_says_what_to_do_and_keeps_no_archive(kaggle, monkeypatch, path, fault, message):
    if fault == "hang":
        monkeypatch.setattr(download, "STALL_SECONDS", 0.2)
    kaggle.faults[path] = [fault] * 9
    with pytest.raises(UserError, match=message) as failure:
        main("hard")
    assert "FAKEFACE_DATA" in str(failure.value)
    assert "secret" not in str(failure.value)
    assert not list(user_cache().rglob("*.zip"))


def test_missing_credentials(kaggle, monkeypatch, capsys):
    monkeypatch.delenv("KAGGLE_USERNAME")
    monkeypatch.delenv("KAGGLE_KEY")
    kaggle.faults[API] = [401]
    with pytest.raises(UserError, match=r"No valid Kaggle credentials.*KAGGLE_API_TOKEN"):
        main("hard")
    assert not kaggle.headers_sent_for(API)[0]["Authorization"]
    assert capsys.readouterr().out == ""


def test_no_network(kaggle):
    kaggle.shutdown()
    kaggle.server_close()
    with pytest.raises(UserError, match="could not be reached"):
        main("hard")


@pytest.mark.parametrize(
    "files",
    [
        {f"hardfakevsrealfaces/{name}": content for name, content in HARD.items()},
        {f"datasets/hamzaboulahia/hardfakevsrealfaces/{n}": c for n, c in HARD.items()},
        {"hardfakevsrealfaces.zip": zipped(dict(reversed(HARD.items())))},
        {
            "hardfakevsrealfaces/hardfakevsrealfaces.zip": zipped(
                {f"archive\\{n.capitalize()}".replace("/", "\\"): c for n, c in HARD.items()}
                | {"archive\\Real\\._real_1.jpg": b"", "archive\\Real\\desktop.ini": b""}
            )
        },
    ],
    ids=["folder", "notebook", "zip", "zipped again"],
)
def test_a_copy_comes_first_and_gives_the_bytes_of_a_download(kaggle, own, files):
    main("hard_aligned")
    (user_cache() / "kaggle/hamzaboulahia/hardfakevsrealfaces.zip").unlink()
    kaggle.log.clear()
    put(own, files)
    main("hard")
    assert not kaggle.log
    assert written() == written("hard_aligned")


def test_counts_are_checked_before_the_pool_is_drawn(own):
    def marks_after(files, partial_data):
        put(own, {"hardfakevsrealfaces.zip": zipped(files)})
        set_params({"partial_data": partial_data, "kaggle.hard.pool": 5})
        main("hard")
        return Source(paths.source("hard")).provenance.marks

    fewer = dict(list(HARD.items())[1:])
    with pytest.raises(UserError, match=r"(?s)real: 588 images, not 589.*partial_data"):
        marks_after(fewer, False)
    assert marks_after(fewer, True) == ["partial"]
    assert marks_after(HARD, True) == []
    with pytest.raises(UserError, match="fake: 701 images, not 700"):
        marks_after(HARD | {"fake/more.jpg": b"x"}, True)
    with pytest.raises(UserError, match="has no images in real/, fake/"):
        marks_after({"other/a.jpg": b"x"}, True)


def test_a_larger_pool_holds_the_smaller_one():
    pools = []
    for size in (5, 50):
        set_params({"kaggle.hard.pool": size})
        main("hard")
        pools.append(set(Source(paths.source("hard")).manifest["path"]))
    assert [len(pool) for pool in pools] == [10, 100]
    assert pools[0] < pools[1]


def test_ciplab_is_taken_once_though_its_archive_holds_it_twice(own):
    names = [f"training_real/real_{n}.jpg" for n in range(1081)]
    names += [f"training_fake/{('easy', 'mid', 'hard')[n % 3]}_{n}_1100.jpg" for n in range(960)]
    roots = ("real_and_fake_face", "real_and_fake_face_detection/real_and_fake_face")
    files = {f"{root}/{name}": name.encode() for root in roots for name in names}
    put(own, {"real-and-fake-face-detection.zip": zipped(files)})
    main("ciplab")
    methods = Source(paths.source("ciplab")).manifest["method"].value_counts().to_dict()
    assert methods == {"": 1081, "easy": 320, "mid": 320, "hard": 320}


@pytest.mark.parametrize(
    "content", [ARCHIVE[:-100], ARCHIVE[:100] + b"flipped" + ARCHIVE[107:]], ids=["cut", "corrupt"]
)
def test_a_damaged_copy_is_named(own, content):
    put(own, {"hardfakevsrealfaces.zip": content})
    with pytest.raises(UserError, match=r"hardfakevsrealfaces\.zip is cut short or corrupt"):
        main("hard")
    assert not list(Path("data").rglob("*.zip"))


def test_an_unknown_slug_names_the_known_ones():
    set_params({"kaggle.hard.slug": "someone/else"})
    with pytest.raises(UserError, match="Choose from: hamzaboulahia"):
        main("hard")


def test_the_real_140k_copy_keeps_its_official_splits(shared_data, monkeypatch):
    monkeypatch.setenv("FAKEFACE_DATA", str(shared_data))
    set_params({"partial_data": True, "kaggle.faces140k.pool": 120})
    main("faces140k")
    manifest = Source(paths.source("faces140k")).manifest
    fakes = manifest[manifest["label"] == "fake"]
    assert fakes["official_split"].value_counts().to_dict() == {
        "train": 120,
        "val": 100,
        "test": 120,
    }
    assert fakes["path"].str.contains("/fake/").all()
