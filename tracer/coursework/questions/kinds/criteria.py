"""The question of which split another criterion would take."""

from collections.abc import Iterator
from typing import Any

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised
from tracer.coursework.answers import Answers
from tracer.coursework.questions.additions import other_gains, other_of
from tracer.coursework.questions.blanks import candidate_columns, with_blanks
from tracer.coursework.questions.kinds.trees import spread_of_candidates
from tracer.coursework.questions.question import FIRST_TREE, Question, QuestionKind
from tracer.document.blocks import Block, Equation
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.story import Story
from tracer.scoring.criteria import Criterion, GainRatio, Mixture


def _gains_and_split(answers: Answers, tree: Address) -> list[Address]:
    """With one candidate there is nothing to choose, and to list it would name the split."""
    count = len(other_gains(answers, tree.root))
    gains = (tree.root.of_candidate(k, Kind.OTHER_GAIN) for k in spread_of_candidates(count))
    return [*gains, tree.root.of(Kind.OTHER_SPLIT)] if count > 1 else []


def _other(answers: Answers) -> Criterion:
    criterion = other_of(answers)
    assert criterion
    return criterion


def _merit(criterion: Criterion) -> Sentence:
    """Two criteria may both have a reduction."""
    if criterion.gain_noun == Criterion.gain_noun:
        return _("reduction in {impurity}", impurity=criterion.noun)
    return criterion.gain_noun


class _OtherSplit(QuestionKind):
    def asking(self, n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
        gains, merit = [a for a in question.figures if a.candidate], _merit(_other(answers))
        said = _("Score these candidates at the root, which are only some, by their {merit}.")
        if len(gains) == len(other_gains(answers, question.place.root)):
            said = _("Score each candidate split at the root by its {merit}.")
        yield n.say(said.filled(merit=merit))
        table = n.table(candidate_columns(n, answers, gains))
        yield with_blanks(table, [capitalised(merit)], gains)
        yield n.say(
            _("Which split would the root take by this measure? Of any that tie, give the first.")
        )

    def formulas(self, n: Narrator, answers: Answers) -> Iterator[Block]:
        criterion = _other(answers)
        if isinstance(criterion, Mixture) and criterion.noun != n.problem.criterion.noun:
            yield n.say(_("A node's {impurity} is:", impurity=criterion.noun))
            yield Equation(n.letters.of_criterion(criterion), criterion.definition)
        if isinstance(criterion, GainRatio):
            yield n.say(
                _("The gain ratio is the information gain over the entropy of the branches' sizes.")
            )

    def solution(self, story: Story, answers: Answers, question: Question) -> Iterator[Block]:
        n, other = story.n, _other(answers)
        asked = [address for address in question.figures if address.candidate]

        def column(criterion: Criterion, kind: Kind) -> Heading:
            gains = [answers.get(address.of(kind)) for address in asked]
            spell = n.format("gain", gains)
            return Heading(capitalised(_merit(criterion)), list(map(spell, gains)))

        both = column(n.problem.criterion, Kind.GAIN), column(other, Kind.OTHER_GAIN)
        yield n.table([*candidate_columns(n, answers, question.figures), *both])

    def label(self, answers: Answers, place: Address, address: Address) -> Sentence:
        if address.candidate:
            return _("The {gain} of each candidate", gain=_merit(_other(answers)))
        return super().label(answers, place, address)

    def settled_options(self, answers: Answers, place: Address) -> dict[str, Any]:
        return {"other_criterion": answers.additions and answers.additions.other_name}


OTHER_SPLIT = _OtherSplit(
    "other_split", _("Another criterion"), 3, FIRST_TREE, _gains_and_split, room=3
)
