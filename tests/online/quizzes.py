"""Exercises for quizzes, and what `tracer check` would say of an answer to one."""

from fractions import Fraction

from tests.coursework.cases import write_recipe
from tests.support.command import ROOT
from tracer.coursework.marking.marker import Marker
from tracer.coursework.marking.reading.answer_files import Entry
from tracer.coursework.marking.slips import explanations
from tracer.coursework.online.numbers import decimal

OWN_WORDS = ROOT / "examples" / "own_words" / "cars.toml"
# Each means something to Moodle, to Canvas, to MathJax or to a browser.
AWKWARD = [
    *("a}b", "#1", "~", "x<y", "[31-40]", "=", "%50%", "R&", "&lt;", "c:\\"),
    *("{1:NUMERICAL:=1}", "{#1}", "[gap1]", "$$x$$", r"\(y\)", "]]>", "<b>", "</script>"),
]
# The class's own CO2 sheet, worked on a calculator.
CO2_QUESTIONS = ["init", "round1.residuals", "round1.split", "round1.tree"]
CO2_KEY = [
    "161.67",
    *("68.33", "-86.67", "123.33", "33.33", "-76.67", "-61.67"),
    *("177.78", "5625", "4592.01", "3042.22", "Fuel type = Gasoline"),
    *("Car type = 2 Door", "Car type = 2 Door", "50.83", "123.33", "-61.67", "-81.67"),
]


def awkward_recipe(folder):
    """Each name is a class and a category, and the first few name columns too."""
    names = AWKWARD
    table = {
        "x<y": names,
        "a}b #1 ~": [number % 3 for number in range(len(names))],
        "[31-40]": names[::-1],
    }
    homework = {"title": "/A/B <i> ]]>", "questions": ["round1.tree", "predictions"]}
    return write_recipe(
        folder, "adaboost", table, n_estimators=1, max_depth=4, preset="sklearn", homework=homework
    )


def by_the_marker(paper, address, typed):
    """Whether it is right, and the words for its slip."""
    marker = Marker(paper.answers, paper.terms, [Entry(str(address), address, typed)])
    mark = marker.marks[address]
    return mark.status == "correct", str(explanations(paper.answers.problem).get(mark.slip, ""))


def numbers_to_try(gap):
    """The ends of each range and the nearest numbers beyond them, as a student could type them."""
    ranges = [*gap.accepted, *(span for slip in gap.slips for span in slip.ranges)]
    numbers = {Fraction(gap.answer), -Fraction(gap.answer), Fraction(0)}
    for places in (gap.places, gap.places + 2):
        unit = Fraction(1, 10**places)
        for end in (end for span in ranges for end in span):
            numbers |= {(round(end / unit) + step) * unit for step in (-1, 0, 1)}
    return [decimal(number) for number in sorted(numbers)]
