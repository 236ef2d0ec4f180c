"""Tables of labels, keywords, terms, features and clusters, as users save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hscbench.datasets.imports import read_clusters, read_features
from hscbench.datasets.keywords import keyword_vectors, read_keywords, read_thesaurus
from hscbench.datasets.labels import labels_from_table
from hscbench.errors import InputError
from hscbench.support.storage import read_csv, write_csv

IDS = ["a/001.jpg", "a/01.jpg", "b/1.jpg"]
LABELS = dict(zip(IDS, ["NA", "007", "x, y"], strict=True))
CLEAN = 'id,label\nb/1.jpg,"x, y"\na/001.jpg,NA\na/01.jpg,007\n'


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return write


def labels(path, ids=IDS, **columns):
    return labels_from_table(path, ids, ids, **columns)[0]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "ID;Label\nb/1.jpg;x, y\n\n;\na/001.jpg;NA\na/01.jpg;007",
        "label\tid\t\nx, y\tb/1.jpg\t\nNA\ta/001.jpg\t\n007\ta/01.jpg\t\n",
        "My labels, by id\n\n" + CLEAN,
        ' id , label \n b/1.jpg , "x, y"\n a/001.jpg , NA \n a/01.jpg , 007\n',
        CLEAN.replace("/", "\\"),
        CLEAN.replace("a/", "data/a/").replace("b/", "/data/b/").replace(".jpg", ""),
        CLEAN.replace("id,", ","),
        CLEAN.replace("id,", '"",'),
        CLEAN.replace("a/", "").replace("b/", ""),
        CLEAN.replace("a/", "").replace("b/", "").replace(".jpg", ""),
        CLEAN.replace("a/", "C:\\photos\\a\\").replace("b/", "./b/"),
        CLEAN.replace("id,label", "Filename,Class") + "a/01.jpg,007\n",
        CLEAN.replace("id,label", "ImageId,Class"),
        CLEAN.replace("id,label\n", ""),
        CLEAN.replace("x, y", "x,\xa0y").replace("NA", "N\u200bA"),
        "b/1.jpg x, y\na/001.jpg\tNA\n\na/01.jpg   007\n",
        'id,file,label,class_id\n7,b/1.jpg,"x, y",0\n8,a/001.jpg,NA,1\n9,a/01.jpg,007,2\n',
    ],
)
def test_labels_however_they_were_saved(table, text):
    assert labels(table(text)) == LABELS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "c/9.jpg,z\n", r"no image has the id c/9\.jpg"),
        (CLEAN.replace("a/01.jpg,007\n", ""), r"no label for a/01\.jpg"),
        (CLEAN.replace("007", ""), r"no label for a/01\.jpg"),
        (CLEAN + "a/01.jpg,7\n", r"more than one label for a/01\.jpg"),
        (CLEAN.replace('"', ""), "line 2: more cells than columns"),
        (
            CLEAN.replace("id,label", "scan,dx"),
            "columns are scan, dx.*id_column= and label_column=",
        ),
        ("image,ANT,BEE\n1,1.0,0.0\n01,0.0,1.0\n", "image, ANT, BEE.*one-hot"),
        ('{"file_name": "b/1.jpg", "label": 0}\n', "is JSON"),
        ("b/1.jpg 3 1 2\n", "several values follow the image"),
        ("id,label,class\n1,x,p\n01,x,q\n001,y,q\n", "label and class disagree.*label_column="),
        ("id,label,label\nb/1.jpg,x,y\n", "two columns called label"),
        ("id,label\n", "no rows"),
    ],
)
def test_faults_are_named(table, text, message):
    with pytest.raises(InputError, match=message):
        labels(table(text))


def test_a_bare_name_must_be_unique(table):
    with pytest.raises(InputError, match=r"could mean a/1\.jpg, b/1\.jpg"):
        labels(table("id,label\n1.jpg,x\n"), ["a/1.jpg", "b/1.jpg"])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused_by_name(table, encoding):
    with pytest.raises(InputError, match="UTF-8"):
        labels(table(CLEAN.replace("NA", "é"), encoding))


@pytest.mark.parametrize(
    "rows",
    [
        "id,keywords\n001,sky;Sun\n01,sky\n1,\n",
        'id,keywords\n001,"SKY, sun"\n01,sky\n1\n',
        "id;keywords\n001;sky;sun\n01;sky\n1;\n",
        "id,keyword\n001,sky\n01,sky\n001,sun\n1,\n",
    ],
)
def test_keywords_however_they_were_listed(table, rows):
    vectors, terms = keyword_vectors(read_keywords(table(rows), IDS, IDS), {})
    assert (terms, vectors.tolist()) == (["sky", "sun"], [[1, 1], [1, 0], [0, 0]])


def test_the_thesaurus_example(table):
    text = "term,broader term\nTelephony,Communication\nMedia,Communication\nRadio,Media\n"
    vectors, terms = keyword_vectors(
        [["Telephony", "Radio"], ["x", "y"]], read_thesaurus(table(text))
    )
    order = [terms.index(t) for t in ("communication", "telephony", "x", "media", "radio", "y")]
    assert vectors[0, order].tolist() == [1, 1, 0, 1, 1, 0]


def test_a_cycle_in_the_thesaurus_is_named(table):
    with pytest.raises(InputError, match=r"cycle: (\w > ){3}\w"):
        read_thesaurus(table("term,broader\na,b\nb,c\nc,A\n"))


@pytest.mark.parametrize(
    "text",
    [
        "id,x,y\n1,5,6\n001,1.5,-2\n01,3,4e0\n",
        "id;x;y\n1;5;6\n001;1,5;-2\n01;3;4\n",
        ",id,x,y\n0,1,5,6\n1,001,1.5,-2\n2,01,3,4\n",
    ],
)
def test_features_are_joined_by_id(table, text):
    assert read_features(table(text), IDS, LABELS).tolist() == [[1.5, -2], [3, 4], [5, 6]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id;x\n1;1,234\n01;2\n001;3\n", "line 2: '1,234'"),
        ("id,x,label\n1,1,0\n01,2,0\n001,3,1\n", "remove the column label"),
        ("id,x\n1,1\n01,\n001,3\n", "line 3"),
    ],
)
def test_doubtful_features_are_refused(table, text, message):
    with pytest.raises(InputError, match=message):
        read_features(table(text), IDS, LABELS)


def test_features_from_arrays(tmp_path):
    np.savez(tmp_path / "f.npz", ids=IDS[::-1], features=np.arange(6, dtype="u1").reshape(3, 2))
    assert read_features(tmp_path / "f.npz", IDS, LABELS).tolist() == [[4, 5], [2, 3], [0, 1]]
    np.save(tmp_path / "f.npy", np.ones((3, 2)))
    with pytest.raises(InputError, match="'ids'"):
        read_features(tmp_path / "f.npy", IDS, LABELS)


def test_clusters_from_one_column_or_from_seeds(table):
    assert read_clusters(table("id,group\n1,b\n01,a\n001,b\n"), IDS, IDS).tolist() == [[1, 0, 1]]
    with pytest.raises(InputError, match="line 3: 'n/a'"):
        read_clusters(table("id,cluster\n1,0\n01,n/a\n001,1.0\n"), IDS, IDS)
    seeds = table("id,seed_0,seed_1\n1,0,0\n01,0,1\n001,1,1\n")
    assert read_clusters(seeds, IDS, IDS).tolist() == [[1, 0, 0], [1, 1, 0]]


@given(st.lists(st.text("=+-@'\t\r\n\", aé1"), min_size=1))
def test_our_csv_keeps_text_as_text(tmp_path, cells):
    write_csv(tmp_path / "t.csv", {"id": ["x"] * len(cells), "label": cells})
    assert read_csv(tmp_path / "t.csv")["label"] == cells


def test_a_formula_is_written_as_text(tmp_path):
    write_csv(tmp_path / "t.csv", {"label": ["=1+1"], "score": [-0.5], "none": [np.nan]})
    assert (tmp_path / "t.csv").read_text().splitlines()[1] == "'=1+1,-0.5,n/a"


def test_columns_can_be_chosen(table):
    path = table(CLEAN.replace("id,label", "Scan no,dx"))
    assert labels(path, id_column="scan_no", label_column="DX") == LABELS


@pytest.mark.parametrize("heading", ["image", "photo"])
def test_row_numbers_are_not_taken_for_numbered_images(table, heading):
    path, ids = table(f"id,{heading},label\n1,2.jpg,x\n2,1.jpg,y\n"), ["1.jpg", "2.jpg"]
    with pytest.raises(InputError, match=f"id and {heading} disagree.*id_column="):
        labels(path, ids)
    assert labels(path, ids, id_column=heading) == {"1.jpg": "y", "2.jpg": "x"}


TWELVE = {f"p{number}.jpg": "abc"[number % 3] for number in range(12)}


@pytest.mark.parametrize(
    ("stray", "reason"),
    [
        (np.arange(12), "counts the rows"),
        (np.arange(12) ** 2, "counts the rows"),
        (np.arange(12) * 5 % 12 + 1, "counts the rows"),
        (7 - np.arange(12) % 3, "equals the labels"),
    ],
)
def test_a_stray_column_is_named(table, tmp_path, stray, reason):
    matrix = np.c_[np.random.default_rng(0).normal(size=12), stray]
    rows = [f"{image},{x},{n}" for image, (x, n) in zip(TWELVE, matrix, strict=True)]
    with pytest.raises(InputError, match=f"column n; it {reason}"):
        read_features(table("\n".join(["id,x,n", *rows])), list(TWELVE), TWELVE)
    np.savez(tmp_path / "f.npz", ids=list(TWELVE), features=matrix)
    with pytest.raises(InputError, match=f"column 1 .*{reason}"):
        read_features(tmp_path / "f.npz", list(TWELVE), TWELVE)


def test_ids_saved_as_objects_get_the_remedy(tmp_path):
    np.savez(tmp_path / "f.npz", ids=np.array(IDS, object), features=np.eye(3))
    with pytest.raises(InputError, match=r"astype\(str\)"):
        read_features(tmp_path / "f.npz", IDS, LABELS)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("e.pt", "PyTorch"), ("e.mat", "MATLAB")],
)
def test_a_binary_table_is_named_for_what_it_is(tmp_path, name, kind):
    (tmp_path / name).write_bytes(b"PK\3\4\0\xff")
    with pytest.raises(InputError, match=f"is a {kind} file.*npz"):
        read_features(tmp_path / name, IDS, LABELS)


def test_an_unnamed_index_gives_the_ids_unless_it_may_count_the_rows(table):
    rows = "".join(f"{image},{n},0.5\n" for n, image in enumerate(IDS))
    assert read_features(table(",0,1\n" + rows), IDS, LABELS).tolist()[2] == [2, 0.5]
    with pytest.raises(InputError, match="call it id"):
        read_features(table(",0,1\n0,1,2\n1,3,4\n"), ["0.jpg", "1.jpg"], {})
