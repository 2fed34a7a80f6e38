"""header, columns, missing_values and encoding, and what is said when they are left out."""

import numpy as np
import pandas as pd
import pytest

import tracer
from tests.data.sources import build, contents, names, notes, refusal, texts, workbook
from tracer.basics.errors import TracerError
from tracer.basics.warning import TracerWarning
from tracer.data.new_rows import read_new_rows
from tracer.settings.declared import Settings

pytestmark = pytest.mark.filterwarnings("error")

BARE = "5.1,3.5,alpha\n4.9,3,beta\n"
GAPS = "c,x,y\na,5,no\nNA,7,yes\n?,1,no\nb,-999.0,yes\n"


def predicted(path, data, **settings):
    return [texts(each) for each in read_new_rows(path, data, Settings(**settings)).features]


@pytest.mark.parametrize("ending", [",\n", "\n\n", ",\n\n"])
@pytest.mark.parametrize(
    "first", ["NA,male,no", "?,other,maybe", ",male,no", "n/a,NA,no\nNA,male,no"]
)
def test_a_row_without_numbers_is_no_header(ending, first, file):
    path = file(f"Age,Sex,Survived{ending}{first}\n30,female,yes\n41,male,no\n")
    data = build(path, missing="drop")
    assert (names(data), texts(data.features[0])) == (["Age", "Sex"], ["30", "41"])
    assert "skipped" not in " ".join(notes(data))


def test_header_settles_what_can_t_be_told(file):
    path = file("age,y\n\nyoung,a\n30,b\n")
    assert names(build(path, header=True, categorical=("age",))) == ["age"]
    assert names(build(file("Glass, 1987, UK\nRI,Na,y\n1.5,13,a\n1.6,14,b\n"))) == ["RI", "Na"]


def test_a_file_without_a_header(file):
    assert "--no-header" in refusal(file(BARE + "6,2,alpha\n"))
    with pytest.warns(TracerWarning, match="seems to have no header"):
        build(file(BARE))
    assert names(build(file(BARE), header=True)) == ["5.1", "3.5"]
    data = build(file(BARE), header=False)
    assert (names(data), data.target.name, texts(data.target)) == (
        ["x1", "x2"],
        "y",
        ["alpha", "beta"],
    )
    sheet = workbook(Data=[[None, 5.1, 3.5, "alpha"], [None, 4.9, 3, "beta"]])
    assert contents(build(file(sheet), header=False)) == contents(data)
    assert texts(build(file("a,y\nb,n\n"), header=False).target) == ["y", "n"]
    assert "Line 2 of t.csv has 2 cells, but line 1 has 3" in refusal(
        file("1,2,3\n4,5\n"), header=False
    )


def test_columns_names_them(file):
    for columns in (("a,b,c",), ("a", "b", "c")):
        data = build(file(BARE), columns=columns)
        assert (names(data), len(data)) == (["a", "b"], 2)
    assert names(build(file(BARE), columns=("a, cm", "b", "c"))) == ["a, cm", "b"]
    assert contents(build(file("p,q,r\n" + BARE), columns=columns, header=True)) == contents(data)
    assert names(build(np.eye(3), columns=columns)) == ["a", "b"]
    assert "which has 3" in refusal(file(BARE), columns=("a,b",))
    assert "a different name" in refusal(file(BARE), columns=("a,a,b",))
    assert "--header" in refusal(file("a,b,c\nu,v,w\n"), columns=columns)


@pytest.mark.parametrize("settings", [{"header": False}, {"columns": ("x1,x2,y",)}])
def test_rows_to_predict_may_lack_a_header_too(settings, file):
    data = build(file(BARE), **settings)
    for content in ("1,2\n", "1,2,beta\n", "x2,x1\n2,1\n"):
        assert predicted(file(content), data, **settings) == [["1"], ["2"]]
    for content, message in (("1,2,3,4\n", "has 4 columns"), ("x1,x3\n1,2\n", 'lack "x2"')):
        with pytest.raises(TracerError, match=message):
            predicted(file(content), data, **settings)


def test_placeholders_among_categories_are_told_of(file):
    with pytest.warns(TracerWarning, match='--missing-values "NA,\\?"'):
        data = build(file(GAPS), missing="drop")
    assert len(data) == 4
    assert notes(data) == ('"NA" and "?" are read as categories, not as missing values.',)
    with pytest.warns(TracerWarning, match='--missing-values "\\?"'):
        build(file(GAPS))
    for settled in ({"missing_values": ()}, {"missing_values": ("",)}, {"categorical": ("c",)}):
        assert build(file(GAPS), missing="drop", **settled).notes == ()


def test_missing_values(file):
    for source in (file(GAPS), pd.read_csv(file(GAPS), keep_default_na=False)):
        for values, kept in ((("NA,?",), [1, 4]), (("?", "-999"), [1, 2])):
            assert build(source, missing="drop", missing_values=values).numbers.tolist() == kept
    assert 'Row 2, column "c"' in refusal(file(GAPS), missing_values=("NA",))
    data = build(file(GAPS), missing="drop", missing_values=("NA",))
    with pytest.raises(TracerError, match="has no value"):
        predicted("c=NA,x=1", data, missing_values=("NA",))


@pytest.mark.parametrize("name", ["rownames", "Day", "Patient", "X", "编号"])
@pytest.mark.parametrize("cells", ["1 2 3 4", "0 1 2 3", "1.0 2.0 3.0 4.0", "01 02 03 04"])
def test_row_numbers_are_warned_of(name, cells, file):
    rows = "".join(
        f"{cell},{age},a\n" for cell, age in zip(cells.split(), [7, "", 9, 3], strict=True)
    )
    path = file(f"{name},age,y\n{rows}")
    with pytest.warns(TracerWarning, match=f'"{name}" counts the rows.*--features "age"') as caught:
        assert names(build(path, missing="drop")) == [name, "age"]
    assert len(caught) == 1
    assert names(build(path, missing="drop", features=(name, "age"))) == [name, "age"]


def test_r_s_row_names_are_warned_of_with_gaps_too():
    with pytest.warns(TracerWarning, match='"rownames" counts the rows'):
        build({"rownames": [1, 2, 5], "z": [7, 2, 3], "y": [2.5] * 3})


@pytest.mark.parametrize("targets", ["5.5,6,7,9", "no,no,yes,no"])
def test_a_table_on_its_side_is_warned_of(targets, file):
    with pytest.warns(TracerWarning, match='lie on its side, with "x" along'):
        build(file(f"x,1,2,3,4\ny,{targets}\n"))


def test_a_lone_count_is_a_feature():
    assert names(build({"x": range(1, 11), "y": [2.5] * 10})) == ["x"]
    assert names(build({"x": [1, 2, 4], "z": [1, 2, 3], "y": [2.5] * 3})) == ["x", "z"]


@pytest.mark.parametrize(
    ("encoding", "word"), [("gbk", "天气"), ("shift_jis", "天気表"), ("cp1251", "погода")]
)
def test_encodings(encoding, word, file):
    text = f"{word},y\n{word}1,a\nb,c\n"
    data = build(file(text.encode(encoding)), encoding=encoding)
    assert (contents(data), data.notes) == (contents(build(file(text))), ())
    for content in (text.encode(encoding), text.encode(), text.encode("utf-16")):
        assert predicted(file(content), data, encoding=encoding) == [[f"{word}1", "b"]]
    try:
        said = tracer.tree(file(text.encode(encoding))).to_text()
    except TracerError as error:
        said = str(error)
    assert "--encoding" in said
    assert "--encoding" in refusal(file(text.encode(encoding)), word)


def test_every_format_names_the_flag_for_an_encoding(file):
    trace = tracer.tree(file("погода,y\nда,a\nнет,b\n".encode("cp1251")))
    for written in (str(trace), trace.to_markdown().replace("\\", ""), trace.to_json()):
        assert "--encoding" in written


def test_a_guessed_encoding_is_told_of(file):
    path = file("año,y\n1,a\n".encode("cp1252"))
    data = build(path)
    assert names(data) == ["año"]
    assert notes(data)[0].startswith("The file is not Unicode, and is read as Windows-1252.")
    with pytest.warns(TracerWarning, match="t.csv is not Unicode"):
        assert predicted(path, data) == [["1"]]
    for encoding, message in (
        ("klingon", "no encoding"),
        ("hex", "no encoding"),
        ("ascii", "not text in"),
    ):
        assert message in refusal(path, encoding=encoding)


def test_plain_numbers_read_as_float_reads_them(file):
    draws = np.random.default_rng(0)
    values = draws.normal(size=300) * 10.0 ** draws.integers(-90, 90, 300)
    cells = [*map(repr, values.tolist()), *(f"{value:.25e}" for value in values)]
    cells += ["9007199254740993", "123456789012345678901234567890", "-0", "1e-400", "0.50"]
    feature = build(file("x,y\n" + "".join(f"{cell},a\n" for cell in cells))).features[0]
    assert (feature.values.tolist(), texts(feature)) == (list(map(float, cells)), cells)
