"""How a brief solution opens: the terms, the algorithm's box and the small print."""

import re

import pytest

import tracer
from tests.narration.test_brief import prose


def test_the_terms_come_before_the_box_and_the_small_print_after_it():
    text = prose(tracer.boost("co2", n_estimators=2, max_depth=2))
    parts = [
        "ν = 0.1",
        "depth",
        "The algorithm",
        "Conventions. A threshold",
        "Round 1",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert text.count("depth") == 1


def test_the_loop_has_letters_and_the_vote_is_outside_it():
    text = tracer.bagging("loan", n_estimators=3).to_text(detail="brief")
    labels = re.findall(r"^ *(\d\.|\([a-z]\)) ", text[: text.index("Conventions.")], re.MULTILINE)
    assert labels == ["1.", "(a)", "(b)", "(c)", "2."]


def test_the_rule_for_leaves_is_stated_only_if_a_stump_needs_it():
    table = {"x": [1, 2, 4, 8], "y": ["a", "a", "b", "b"]}
    mixed, pure = [1, 2, 3, 4], [1, 1, 2, 2]
    split, unsplit = (
        prose(tracer.bagging(table, max_depth=1, samples=[mixed, one])) for one in (mixed, pure)
    )
    assert "A node is a leaf" not in split
    assert "A node is a leaf when it holds one class" in unsplit


def test_working_has_no_idle_zeros_but_a_column_keeps_them():
    text = prose(tracer.tree("loan", max_depth=1))
    assert "(3/10)² = 0.42" in text and "0.4200" not in text
    assert "0.5000 0.3000 0.1200" in text


def test_a_zero_that_rounding_made_is_kept():
    # The entropy of 3 to 2 is 0.97095.
    assert "5/14 × 0.9710" in prose(tracer.tree("weather", preset="id3"))


def test_places_that_were_asked_for_are_kept():
    assert "= 0.420" in prose(tracer.tree("loan", max_depth=1, digits=3))


@pytest.mark.parametrize("detail", ["brief", "steps"])
@pytest.mark.parametrize(
    "run",
    [
        lambda **settings: tracer.tree("loan", **settings),
        lambda **settings: tracer.chance(rows=5, **settings),
        lambda **settings: tracer.vote(probabilities="0.1,0.6,0.7", **settings),
    ],
)
def test_a_citation_is_printed_once_in_place_of_the_tables_credit(run, detail):
    trace = run(citation="Notes, 50% of week 3.", detail=detail)
    text = " ".join(trace.to_text().split())
    assert text.count("Source:") == 1 and "Source: Notes, 50% of week 3. " in text
    assert r"50\% of week 3." in " ".join(trace.to_latex().split())


def test_homework_leaves_the_citation_out(tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('algorithm = "tree"\ndata = "loan"\nmax_depth = 1\ncitation = "Page 77"\n')
    tracer.homework(recipe, tmp_path / "out", variants=2)
    files = [path for path in (tmp_path / "out").rglob("*") if path.suffix in (".tex", ".toml")]
    assert len(files) > 4 and not any("Page 77" in path.read_text("utf-8") for path in files)


def test_a_file_named_as_a_bundled_table_keeps_its_own_name(tmp_path):
    (tmp_path / "loan.csv").write_text("a,y\n1,2\n3,5\n")
    assert prose(tracer.tree(tmp_path / "loan.csv")).startswith("Decision tree on loan ═")
    assert prose(tracer.tree("loan")).startswith("Decision tree on the loan data")
