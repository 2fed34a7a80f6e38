"""No question is only a table."""

import pytest

from tests.coursework.cases import paper_of
from tests.support.command import ROOT
from tracer.coursework.papers.wording import wording_of
from tracer.document.blocks import Paragraph

EXAMPLES = ROOT / "examples"
NAMES = "co2 li_hang_adaboost weather_id3 loan_forest co2_stack bishop_splits islr_vote islr_chance"
RECIPES = [
    *(EXAMPLES / f"{n}.toml" for n in NAMES.split()),
    *sorted(EXAMPLES.glob("questions/*.toml")),
]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_every_question_opens_with_an_instruction(recipe):
    for part in wording_of(paper_of(recipe)).parts:
        assert isinstance(part.text[0], Paragraph) and part.text[0].text, part.title
