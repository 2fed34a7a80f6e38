"""ARFF, Orange's tables, LaTeX and columns that are lined up."""

import pandas as pd
import pytest
from hypothesis import strategies as st

from tests.data.fuzzing import damaged, share_accepted
from tests.data.sources import build, contents, names, notes, refusal, texts
from tracer.data.reading import read_table
from tracer.settings.declared import Settings

ARFF = """% Whether to play
%
@RELATION 'the weather'

@ATTRIBUTE\t'the sky'\t{sunny, 'light rain', snow, '50%'}  % snow never falls
@attribute "Wind, m/s" REAL
@Attribute room INTEGER [0,9]
@attribute grade{3,1,2}
@attribute play {yes, no, maybe}

@DATA
% first week
'light rain', 0.50, 01, 1, no
sunny,1.234,2.5,3,yes % a remark
'50%',7,3,1,no
"""
ORANGE = (
    "name\tsky\tlegs\tplay\tsize\tw\n"
    "string\tsun light\\ rain\td\tdiscrete\tc\tcontinuous\n"
    "meta\t\t\tclass\t\tweight\n"
    "Ann\tlight rain\t4\tyes\t1.5\t1\n"
    "Bo\tsun\t2\tno\t2\t3\n"
)
TABULAR = r"""\documentclass{article}
\begin{document} Use the table, P(y | x) & all. % \begin{tabular}{c}
\begin{table}[h]\centering
\begin{tabular}[t]{@{}l|p{2cm}>{\bfseries}r@{}}
  \toprule[1pt]
  \textbf{Unit} & $x_1$ & \multicolumn{1}{c}{\bf Buy?} \\ \cmidrule(lr){1-2}\midrule
  R\&D & $- 1.5$ & Yes \\[2pt] % 100 & more
  \rowcolor[gray]{0.9} $\leq 30$ & 1\,200 &
     \emph{No} \\ \hline
  [31--40] & \(0.50\) & \textcolor{red}{Yes}\tabularnewline
  caf\'e~$\alpha$ 5\% & 2 & $\text{No}$
\end{tabular}
\caption{Buyers}
\end{table}\end{document}
"""
ALIGNED = '"Car type"\t  x \t y\n"2 Door"     10\t200\nvan\t\t20  \t 300\n'


def rows(path, **settings):
    table = read_table(path, Settings(**settings))
    return [table.headers, *table.rows]


def test_arff_keeps_what_it_declares(file):
    data = build(file(ARFF))
    sky, wind, room, grade = data.features
    assert names(data) == ["the sky", "Wind, m/s", "room", "grade"]
    assert (sky.categories, sky.values.tolist()) == (
        ("sunny", "light rain", "snow", "50%"),
        [1, 0, 3],
    )
    assert (texts(wind), wind.values.tolist()) == (["0.50", "1.234", "7"], [0.5, 1.234, 7])
    assert (room.categories, room.values.tolist()) == (None, [1, 2.5, 3])
    assert grade.categories == ("3", "1", "2")
    assert (data.labels, data.target.values.tolist()) == (("yes", "no", "maybe"), [1, 0, 1])
    assert build(file(ARFF), "grade").classes == ("3", "1", "2")


def test_a_question_mark_in_arff_is_missing(file):
    path = file(ARFF + "?,1,1,1,no\nsnow,?,1,1,no\n")
    assert refusal(path).startswith('Row 4, column "the sky" (line 16 of t.csv) is empty')
    assert build(path, missing="drop").numbers.tolist() == [1, 2, 3]


def test_sparse_arff(file):
    assert rows(file(ARFF + "{1 4, 4 no}\n"))[-1] == ("sunny", "4", "0", "3", "no")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sunny,1", "Sunny,1", 'which the header doesn\'t list. Did you mean "sunny"?'),
        ("3,1,no", "3,no", "Line 15 of t.csv starts"),
        ("3,1,no", "3,1,no,{2}", "no weight"),
        ("1.234", "1_0", "not a number"),
        ("REAL", "relational", "Line 6 of t.csv starts"),
        ("@DATA", "", "a line @data"),
    ],
)
def test_faulty_arff(old, new, message, file):
    assert message in refusal(file(ARFF.replace(old, new)))


def test_orange_s_types_and_roles(file):
    data = build(file(ORANGE))
    assert [(each.name, each.categories) for each in data.features] == [
        ("sky", ("sun", "light rain")),
        ("legs", ("4", "2")),
        ("size", None),
    ]
    assert (data.target.name, texts(data.target)) == ("play", ["yes", "no"])
    assert data.weights.values.tolist() == [1, 3]
    assert notes(data) == ('The file marks the column "name" as no feature, so it is left out.',)
    assert names(build(file(ORANGE), "size")) == ["sky", "legs", "play"]
    assert len(build(file(ORANGE + "Cy\t?\t2\tno\t2\t3\n"), missing="drop")) == 2


def test_orange_s_flags_in_the_header(file):
    content = "C#a\tmS#who\tcD#y\tD#legs\tb\n1.5\tAnn\t2\t4\tu\n3\tBo\t5\t2\tv\n"
    data = build(file(content, "t.tab"))
    assert (names(data), data.target.name, data.classes) == (["a", "legs", "b"], "y", ("2", "5"))
    assert names(build(file("C#\tS#1\ty\n1\t2\tu\n3\t5\tv\n"))) == ["C#", "S#1"]


def test_orange_s_short_words_need_its_ending(file):
    content = "y\ta\nd\td\nc\t\nu\tv\nw\tx\n"
    data = build(file(content, "t.tab"))
    assert (data.target.name, len(data)) == ("y", 2)
    assert len(rows(file(content))) == 5
    assert len(build(file("a\ty\ndiscrete\tdiscrete\n\nu\tv\n"))) == 1


def test_a_tabular_reads_as_it_prints(file):
    assert rows(file(TABULAR)) == [
        ("Unit", "x_1", "Buy?"),
        ("R&D", "-1.5", "Yes"),
        ("≤30", "1 200", "No"),
        ("[31–40]", "0.50", "Yes"),
        ("café α 5%", "2", "No"),
    ]
    assert "(line 10 of t.csv)" in refusal(file(TABULAR.replace(r"\(0.50\)", "")))


def test_a_tabular_s_rows_alone_and_several_tabulars(file):
    bare = "x & y \\\\ \\hline\n1 & Yes \\\\\n2 & No\n"
    expected = [("x", "y"), ("1", "Yes"), ("2", "No")]
    assert rows(file(bare)) == rows(file(bare), separator="&") == expected
    two = TABULAR + rf"\begin{{tabular*}}{{\textwidth}}{{cc}}{bare}\end{{tabular*}}"
    assert "--sheet" in refusal(file(two))
    assert rows(file(two), sheet="2") == expected
    assert rows(file(TABULAR + r"\[\begin{array}{c}1\end{array}\]")) == rows(file(TABULAR))
    assert rows(file("unit,path\nR&D,\\\\host\n"))[1] == ("R&D", "\\\\host")


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (r"$\frac{1}{2}$", r'line 7 of t.csv. "\frac" is not a command'),
        (r"\multirow{2}{*}{a}", "multirow"),
        ("{a", "braces don't match"),
        ("{" * 999 + "}" * 999, "limit of 20"),
        ("a & b", "Line 7 of t.csv has 4 cells"),
    ],
)
def test_what_a_tabular_may_not_hold(cell, message, file):
    assert message in refusal(file(TABULAR.replace(r"R\&D", cell)))


@pytest.mark.parametrize(
    "content",
    [
        ALIGNED,
        '"Car type"\t"x" y\n"2 Door" 10\t200\n"van"\t20  300\n',
        "Car type   x    y\n2 Door    10  200\nvan       20  300\n",
        "Car type\t\tx\ty\n2 Door\t10\t\t200\nvan\t\t20\t300\n",
        "Car type  x\ty\n2 Door    10\t200\nvan       20\t300\n",
        "'Car type' x y\n'2 Door' 10\t200\nvan 20\t300\n",
        '"Car type" "x" "y"\n"1" "2 Door" 10 200\n"2" "van" 20 300\n',
        "Cars\n\nCar type    x    y\n--------  ---  ---\n2 Door     10  200\nvan        20  300\n",
        "   Car type   x    y\n0    2 Door  10  200\n1       van  20  300\n",
    ],
)
def test_columns_that_are_lined_up(content, file):
    plain = pd.DataFrame({"Car type": ["2 Door", "van"], "x": [10, 20], "y": [200, 300]})
    assert contents(build(file(content))) == contents(build(plain))


def test_two_numbers_never_run_together(file):
    expected = [("x", "y", "z"), ("10", "200", "a"), ("20", "300", "b")]
    assert rows(file("x y z\n10\t200 a\n20\t300 b\n"), separator="space") == expected
    assert rows(file("x y z\n10\t200 a\n20\t300 b\n")) == expected
    assert rows(file("x y   z\n10 200  a\n20 300  b\n")) == expected
    with pytest.warns(UserWarning, match="--separator space"):
        assert rows(file("x y\tz\n10 200\ta\n"))[1] == ("10 200", "a")
    assert "--separator space" in refusal(file("x,z\n10\t200,a\n20,b\n"))


def test_tabs_that_part_cells_are_not_taken_for_alignment(file):
    assert rows(file("Table 1\nCar type\ty\t\n2 Door\t5\n"))[1] == ("2 Door", "5")
    assert rows(file("town\tx\ty\nNew  York\t\t1\nRome\t2\t3\n"))[1] == ("New York", "", "1")


PIECES = [
    *" \t\n\"'{}[]$&%\\,?@~0",
    "\\\\",
    "  ",
    "",
    "a",
    "\\end",
    "\\multicolumn",
    "\\'",
    "class",
]


@pytest.mark.parametrize("sample", [ARFF, ORANGE, TABULAR, ALIGNED], ids=range(4))
def test_damage_is_read_or_refused(sample, file):
    def attempt(content):
        data = build(file(content))
        assert all(len(texts(each)) == len(data) for each in (*data.features, data.target))

    pieces = st.sampled_from(PIECES)
    once = damaged(sample.encode(), pieces)
    assert share_accepted(attempt, once | once.flatmap(lambda it: damaged(it, pieces))) > 0.1
