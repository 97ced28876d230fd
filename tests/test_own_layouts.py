"""What `add` and the import stage make of a folder's names and tables. No image is opened."""

import unicodedata
from collections import defaultdict

import pytest

from fakeface.data.own.groups import group_keys, name_groups
from fakeface.data.own.layout import read_layout
from fakeface.data.own.settings import OwnFolder
from fakeface.errors import UserError

PEOPLE = ("alice", "bob", "carol", "dave")


def layout_of(folder, names, **settings):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return read_layout(OwnFolder(path=folder, **settings))


def groups_of(folder, names, group_by="auto"):
    layout = layout_of(folder, names)
    ways = group_keys(layout, group_by).values()
    groups = defaultdict(set)
    for name, group in name_groups([file.name for file in layout.files], ways, []).items():
        groups[group or name].add(name)
    return sorted(map(sorted, groups.values()))


@pytest.mark.parametrize(
    ("real", "fake", "positive"),
    [
        ("real", "fake", None),
        ("REAL", "Fake", None),
        ("training_real", "training_fake", None),
        ("0_real", "1_fake", None),
        ("RealFaces", "AI-generated fakes", None),
        ("real_vs_fake/real/a/b", "real_vs_fake/fake/c", None),
        ("deepfake_data/real", "deepfake_data/fake", None),
        ("real", "fake/real_esrgan", None),
        ("1", "0", "0"),
        ("train/0", "train/1", "1"),
        ("Cats", "Dogs", "dogs"),
        ("real", "generated", "generated"),
        ("real", "not_real", "not_real"),
        ("not_fake", "fake", "fake"),
        ("x/train_cats", "x/train_dogs", "dogs"),
    ],
)
def test_class_folders(tmp_path, real, fake, positive):
    layout = layout_of(tmp_path, [f"{real}/a.jpg", f"{fake}/a.JPG"], positive=positive)
    assert {file.name: (file.label, file.official_split) for file in layout.files} == {
        f"{real}/a.jpg": ("real", ""),
        f"{fake}/a.JPG": ("fake", ""),
    }


@pytest.mark.parametrize(
    ("folders", "positive", "message"),
    [
        ("0 1", None, "disagree on what 0 and 1 mean.*--positive 0 or --positive 1"),
        ("train/cats train/dogs test/cats", None, "--positive cats or --positive dogs"),
        ("cats dogs", "birds", "--positive cats or --positive dogs"),
        ("cats dogs birds", "cats", "two classes.*birds, cats, dogs"),
        ("real", None, "no pair of class folders"),
        ("real fake", "real", "fake is always the positive"),
        ("real fake fake/real", None, "fake/real is named both"),
    ],
)
def test_unclear_classes_are_asked_about(tmp_path, folders, positive, message):
    with pytest.raises(UserError, match=message):
        layout_of(tmp_path, [f"{folder}/a.jpg" for folder in folders.split()], positive=positive)


@pytest.mark.parametrize("form", ["{split}/{label}", "{label}/{split}", "{split}_{label}"])
@pytest.mark.parametrize(
    "splits",
    [
        {"train": "train", "valid": "val", "test": "test"},
        {"Training": "train", "dev": "val", "Testing": "test"},
        {"train": "train", "test": "test"},
        {"train": "train", "validation": "test"},
        {"test": ""},
    ],
)
def test_ready_made_splits(tmp_path, form, splits):
    expected = {
        form.format(split=folder, label=label) + "/1.png": (label, split)
        for folder, split in splits.items()
        for label in ("real", "fake")
    }
    files = layout_of(tmp_path, expected).files
    assert {file.name: (file.label, file.official_split) for file in files} == expected
    assert groups_of(tmp_path, expected) == [[name] for name in sorted(expected)]


def test_every_file_is_used_or_reported_or_clutter(tmp_path):
    clutter = [".DS_Store", "real/._a.jpg", "fake/Thumbs.db", "__MACOSX/real/a.jpg"]
    others = ["real/notes.txt", "fake/a.wmv", "unsorted/a.jpg", "real/.cache/a.jpg"]
    layout_of(tmp_path, ["real/a.jpg", "fake/a.jpg", *clutter, *others])
    (tmp_path / "real/download").write_bytes(b"\xff\xd8\xff\xe0")
    (tmp_path / "real/loop").symlink_to(tmp_path)
    layout = layout_of(tmp_path, [])
    assert [file.name for file in layout.files] == ["fake/a.jpg", "real/a.jpg", "real/download"]
    assert layout.left_out == {
        "files_without_label": ["unsorted/a.jpg"],
        "other_files": ["fake/a.wmv", "real/notes.txt"],
        "hidden_files": ["real/.cache"],
    }


@pytest.mark.parametrize(
    ("real", "fake", "group_by"),
    [
        ("real/{who}/{n}.jpg", "fake/{who}/{n}.jpg", "auto"),
        ("{who}/real/{n}.jpg", "{who}/fake/{n}.jpg", "auto"),
        ("real/{who}/take{n}/a.jpg", "fake/method{n}/{who}/a.jpg", "auto"),
        ("real/{who}/{n}.jpg", "fake/{who}_swap/{n}.jpg", "auto"),
        ("real/{who}/{n}.jpg", "fake/{who}_swap_{n}.mp4", "auto"),
        ("real/batch{n}/{who}/a.jpg", "fake/batch{n}/{who}/a.jpg", "auto"),
        ("train/real/{who}/{n}.jpg", "test/fake/{who}/{n}.jpg", "auto"),
        ("real/{who}_{n}.jpg", "fake/{who}_swap_{n}.jpg", "auto"),
        ("real/{who}/{n}.jpg", "fake/{who}/{n}.jpg", "folder"),
        ("real/{n}x{who}.jpg", "fake/{n}y{who}.jpg", r"\d[xy]([a-z]+)"),
    ],
)
def test_a_person_is_one_group(tmp_path, real, fake, group_by):
    expected = [
        sorted(form.format(who=who, n=n) for form in (real, fake) for n in range(3))
        for who in PEOPLE
    ]
    names = [name for group in expected for name in group]
    assert groups_of(tmp_path, names, group_by) == sorted(expected)
    assert len(groups_of(tmp_path, names, "none")) == len(names)


@pytest.mark.parametrize(
    "forms",
    [
        "real/ffhq/{n}.jpg fake/stylegan/{n}.jpg fake/diffusion/{n}.jpg",
        "real/images/IMG_{n}.jpg fake/images/IMG_{n}.jpg",
        "real/real_{n}.jpg fake/easy_{n}.jpg fake/mid_{n}.jpg fake/hard_{n}.jpg",
    ],
)
def test_origins_and_counters_are_no_groups(tmp_path, forms):
    names = [form.format(n=n) for form in forms.split() for n in range(4)]
    assert len(groups_of(tmp_path, names)) == len(names)


def test_groups_that_cannot_be_kept_are_refused(tmp_path):
    names = [f"{label}/{who}/1.jpg" for label in ("real", "fake") for who in PEOPLE[:2]]
    with pytest.raises(UserError, match=r"subfolders alice, bob.*--group-by none"):
        groups_of(tmp_path, names)
    with pytest.raises(UserError, match=r"no group for fake/alice/1\.jpg"):
        groups_of(tmp_path, names, "person_(.)")


FILES = ["img/Zoé, 1.jpg", "img/b.png"]
CLEAN = 'path,label,group\n"img/Zoé, 1.jpg",real,7\nimg/b.png,fake,\n'


@pytest.mark.parametrize(
    ("text", "encoding", "positive"),
    [
        (CLEAN, "utf-8", None),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig", None),
        (CLEAN, "cp1252", None),
        (unicodedata.normalize("NFD", CLEAN), "utf-8", None),
        (CLEAN.partition("\n")[2], "utf-8", None),
        ("Path\tLabel\tGroup\r\nimg\\Zoé, 1.jpg\tREAL\t7\r\nimg\\b.png\tFake\t", "utf-16", None),
        ("Faces;;\n;;\nFile name;CLASS;Person\nZoé, 1.jpg;1,0;7,0\n;;\nB.PNG;0;\n", "utf-8", "0"),
        ("label;path;group\nFALSE;./img/Zoé, 1.jpg;7\nTRUE;C:\\my\\img\\b.png;\n", "utf-8", "1"),
        ("id;label;label_str;group\nZoé, 1;1.0;real;7.0\nb;0.0;fake;\n", "utf-8", None),
    ],
)
def test_a_table_as_spreadsheets_save_it(tmp_path, text, encoding, positive):
    (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
    files = layout_of(tmp_path, FILES, positive=positive).files
    assert [(file.name, file.label, file.group) for file in files] == [
        (FILES[0], "real", "7"),
        (FILES[1], "fake", ""),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a.jpg,0\nb.jpg,1", "labels.csv: The classes are 0 and 1"),
        ("a.jpg,real\nb.jpg,", "line 3 has no label"),
        ("a.jpg,real\nb.jpg,fake\na.jpg,fake", "line 2 and labels.csv, line 4"),
        ("a.jpg,real\nb.jpg,fake\nb.jpg,maybe", "the labels are: fake, maybe, real"),
        ("a.jpg,real\nc.jpg,fake", "line 3: several files are named c.jpg"),
    ],
)
def test_a_faulty_table_names_its_line(tmp_path, rows, message):
    (tmp_path / "labels.csv").write_text(f"path,label\n{rows}")
    with pytest.raises(UserError, match=message):
        layout_of(tmp_path, ["a.jpg", "b.jpg", "x/c.jpg", "y/c.jpg"])


def test_utf_8_is_never_taken_for_windows_1252(tmp_path):
    rows = ["path,label,group,split", "img/Zoé 1.jpg,蚕堪厄画,alice,train"]
    rows += ["img/002.jpg,fake,alice,train", "img/003.png,蚕堪厄画,17,test"]
    rows += ["img/004.jpg,fake,bob,val", "img/005.jpg,fake,carol,test", ""]
    (tmp_path / "labels.csv").write_bytes("\n".join(rows).encode())
    assert not layout_of(tmp_path, [r.split(",")[0] for r in rows[1:-1]], positive="fake").missing


@pytest.mark.parametrize("text", ["", "path,label\n", "path,verdict\na.jpg,real\nb.jpg,fake"])
def test_a_table_that_gives_no_labels_is_named(tmp_path, text):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(UserError, match=r"`path` and `label`: labels\.csv"):
        layout_of(tmp_path, ["a.jpg", "b.jpg"])


def test_a_missing_file_is_not_taken_for_its_namesake(tmp_path):
    (tmp_path / "labels.csv").write_text("path,label\nreal/a.jpg,real\nfake/a.jpg,fake")
    assert list(layout_of(tmp_path, ["real/a.jpg", "a.jpg"]).missing) == ["fake/a.jpg"]


def test_a_known_video_layout_inside_a_wrapper(tmp_path):
    (tmp_path / "v2").mkdir()
    (tmp_path / "v2/List_of_testing_videos.txt").write_text("1 Celeb-real/id0_0000.mp4")
    names = ["v2/Celeb-real/id0_0000.mp4", "v2/Celeb-synthesis/id0_id1_0000.mp4"]
    real, fake = layout_of(tmp_path, names).files
    assert (real.official_split, fake.original, fake.group) == ("test", names[0], real.group)
