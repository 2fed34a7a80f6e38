"""A gap accepts what the marker does, names the same slips, and gives nothing away."""

from fractions import Fraction

import pytest

from tests.coursework.cases import ARITHMETIC, CASES, co2, paper_of, random_recipe, write_recipe
from tests.online.quizzes import CO2_KEY, CO2_QUESTIONS, by_the_marker, numbers_to_try
from tests.support.command import ROOT
from tracer.coursework.marking.follow_through import Track
from tracer.coursework.marking.matching import Matcher
from tracer.coursework.marking.reading.replies import readings_of
from tracer.coursework.marking.slips import explanations
from tracer.coursework.online.forms import form_on
from tracer.coursework.online.gaps import ChoiceGap, NumberGap
from tracer.document.blocks import Paragraph, Table
from tracer.document.walking import blocks_of
from tracer.writers.text import write_text_blocks

RUNS = [
    ("tree", "float", {"tolerance": 0.05}),
    ("bagging", "exact", {"tolerance": 0}),
    ("id3", "hand", {}),
    ("log loss", "exact", {}),
    ("adaboost", "float", {}),
    ("xgboost", "hand", {}),
]


def form_of(recipe, takes_fractions=True):
    return form_on(paper_of(recipe), takes_fractions=takes_fractions)


def gaps_of(form, kind):
    return {a: asked.gap for a, asked in form.asked.items() if isinstance(asked.gap, kind)}


def fits(ranges, typed):
    return any(low <= Fraction(typed) <= high for low, high in ranges)


def test_the_gaps_of_the_co2_sheet_have_the_answers_of_a_calculator(tmp_path):
    form = form_of(co2(tmp_path, homework={"questions": CO2_QUESTIONS}))
    answers = [asked.gap.answer.removesuffix(".00") for asked in form.asked.values()]
    assert answers == CO2_KEY
    assert [asked.label for asked in form.parts[-1].asked.values()] == [
        *("Split 2", "Split 3", "Leaf 1", "Leaf 2", "Leaf 3", "Leaf 4")
    ]
    assert [part.points for part in form.parts] == [1, 2, 4, 4]


@pytest.mark.parametrize(("case", "mode", "options"), RUNS)
def test_a_range_ends_where_the_marker_stops_accepting(tmp_path, case, mode, options):
    form = form_of(random_recipe(tmp_path, case, mode, 1, **options))
    key, terms = form.paper.answers, form.paper.terms
    track, matcher = Track(key, terms, form.paper.rounds), Matcher(key.problem, terms)
    seen = set()
    for address, gap in list(gaps_of(form, NumberGap).items())[::2]:
        for typed in numbers_to_try(gap):
            reply = readings_of(key.problem, address, typed)[0]
            is_right = bool(matcher.match(track, address, reply))
            assert fits(gap.accepted, typed) == is_right, (address, typed)
            slip = None if is_right else matcher.slip(key, address, reply)
            ours = next((s.feedback for s in gap.slips if fits(s.ranges, typed)), None)
            # The marker tells 75 from 75.0 by the places typed, and a range can't.
            words = explanations(key.problem)
            if not is_right and str(words["too_few_places"]) not in (ours, str(words.get(slip))):
                assert ours == (slip and str(words[slip])), (address, typed)
            seen.add("right" if is_right else "slip" if slip else "wrong")
    assert seen == {"right", "slip", "wrong"}


@pytest.mark.parametrize(("turn", "case"), list(enumerate(CASES))[1::2])
def test_every_figure_has_one_gap_whose_answer_is_right(tmp_path, turn, case):
    form = form_of(random_recipe(tmp_path, case, list(ARITHMETIC)[turn % 3], 2))
    assert sorted(map(str, form.asked)) == sorted(map(str, form.paper.figures))
    assert form.points == form.paper.points
    for address, gap in gaps_of(form, ChoiceGap).items():
        assert 1 < len(gap.choices) == len({choice.text for choice in gap.choices})
        assert (gap.answer, True, "") in gap.choices
        for text, is_right, feedback in gap.choices[:3] if address.is_node else gap.choices:
            assert by_the_marker(form.paper, address, text) == (is_right, feedback), text
    assert all(fits(gap.accepted, gap.answer) for gap in gaps_of(form, NumberGap).values())


def test_a_gap_stands_in_the_cell_of_its_own_figure(tmp_path):
    homework = {"questions": ["round1.update"]}
    form = form_of(write_recipe(tmp_path, "boost", "weather", n_estimators=1, homework=homework))
    (table,) = blocks_of(Table, form.parts[0].text)
    assert len(table.rows) == 14
    for number, row in enumerate(table.rows, start=1):
        assert row.cells[0] == (str(number),)
        assert list(map(str, row.blanks)) == [
            *(f"round1.row{number}.prediction", f"round1.row{number}.probability")
        ]


def test_a_new_row_runs_down_so_that_its_gaps_fit_a_phone(tmp_path):
    form = form_of(co2(tmp_path, homework={"questions": ["new_rows"]}))
    (table,) = blocks_of(Table, form.parts[0].text)
    assert [(row.cells[0][0], *map(str, row.blanks)) for row in table.rows] == [
        *(("Car type",), ("Fuel type",), ("Cylinders",), ("CO2", "new1.prediction"))
    ]


def test_nothing_shows_the_shape_of_a_tree(tmp_path):
    form = form_of(ROOT / "examples" / "weather_id3.toml")
    (part,) = (part for part in form.parts if any(a.is_node for a in part.asked))
    text = write_text_blocks(part.text)
    assert "node" not in text.lower() and "Outlook: Sunny, Overcast, Rain" in " ".join(text.split())
    splits = [asked.gap for asked in part.asked.values() if not asked.gap.is_for_class]
    assert [gap.answer for gap in splits] == ["Humidity", "Wind"]
    assert {tuple(choice.text for choice in gap.choices) for gap in splits} == {
        ("Outlook", "Temperature", "Humidity", "Wind")
    }


@pytest.mark.parametrize("tie_rule", [True, False])
def test_a_tied_split_is_a_slip_under_a_rule_and_is_not_offered_without_one(tmp_path, tie_rule):
    homework = {"questions": ["round1.tree"], "tie_rule": tie_rule}
    gap = list(gaps_of(form_of(co2(tmp_path, homework=homework)), ChoiceGap).values())[1]
    tied = [choice for choice in gap.choices if choice.text == "Cylinders ≤ 7"]
    assert ["tie rule" in choice.feedback for choice in tied] == [True] * tie_rule


def test_a_long_list_of_splits_is_cut_but_keeps_the_right_one(tmp_path):
    table = {name: [(7 * k * step) % 25 for k in range(25)] for step, name in enumerate("abc", 1)}
    recipe = write_recipe(tmp_path, "tree", table | {"y": list(range(25))}, max_depth=2)
    for gap in gaps_of(form_of(recipe), ChoiceGap).values():
        assert len(gap.choices) <= 21 and any(choice.is_right for choice in gap.choices)


@pytest.mark.parametrize("takes_fractions", [True, False])
def test_fractions_are_invited_only_where_they_can_be_read(takes_fractions):
    form = form_of(ROOT / "examples" / "li_hang_adaboost.toml", takes_fractions)
    said = write_text_blocks(
        [b for step in form.opening for b in blocks_of(Paragraph, step.blocks)]
    )
    assert ("as exact fractions" in " ".join(said.split())) == takes_fractions


def test_the_places_do_not_tell_which_line_has_the_slip(tmp_path):
    said = set()
    for slip in ({"round1.row1.residual": -68.33}, {"round1.row3.prediction": 285}):
        homework = {"questions": ["find_slip"], "slip": slip}
        recipe = co2(tmp_path, digits={"residual": 2, "prediction": 3}, homework=homework)
        said.add(write_text_blocks(form_of(recipe).parts[0].text[-1:]))
    (places,) = said
    assert "the pseudo-residual and the value; 3 for the prediction." in " ".join(places.split())


def test_each_part_states_its_places_where_they_differ(tmp_path):
    homework = {"questions": ["init", "round1.split"]}
    form = form_of(co2(tmp_path, digits={"init": 1, "gain": 3}, homework=homework))
    notes = [write_text_blocks(part.text[-1:]).strip() for part in form.parts]
    assert notes == ["Give numbers to 1 decimal place.", "Give numbers to 3 decimal places."]
