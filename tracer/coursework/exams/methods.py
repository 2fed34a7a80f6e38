"""The working that earns a method mark: a line of it, for one of the figures asked."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, chained, clauses, in_turn, listed, pgettext
from tracer.coursework.answers import COUNTS, is_decision
from tracer.coursework.papers.paper import Paper, story_for
from tracer.coursework.variants.overlap import is_giveaway
from tracer.document.blocks import Block, Equation, Paragraph
from tracer.narration.adaboost.stumps import Stump
from tracer.narration.layout import as_one_line
from tracer.narration.narrator import Part
from tracer.narration.story import Story
from tracer.narration.tree.gains import NodeScores
from tracer.narration.tree.nodes import conditions
from tracer.narration.words import quoted
from tracer.narration.workings import figure_of, working_of, working_piece
from tracer.scoring.scan import NONE
from tracer.steps.nodes import PlacedNode

_EXAMPLES_TRIED = 4


class Methods:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.story = paper, story_for(paper.answers, paper.terms, "steps")

    def of(self, figures: Sequence[Address]) -> tuple[Address, Part]:
        """The figure that serves as the example, and its working, if it takes any."""
        if figures[0].kind in (*COUNTS, Kind.CORRECTION):
            return figures[0], None
        examples = sorted(figures, key=lambda address: is_giveaway(self.paper, address))
        if searches := list(self._searches(figures)):
            return examples[0], in_turn(*searches)
        for story in self._stories():
            for address in examples[:_EXAMPLES_TRIED]:
                if working := self._working(story, address):
                    return address, working
        return examples[0], self._in_words(examples[0])

    def _stories(self) -> Iterator[Story]:
        yield self.story
        yield self._in_full

    @cached_property
    def _in_full(self) -> Story:
        return story_for(self.paper.answers, self.paper.terms, "full")

    def _working(self, story: Story, address: Address) -> Part:
        """A sum, or for a predicted class the path or the vote that leads to it."""
        figure = self.paper.answers.figure_of(address)
        is_prediction = figure.kind is Kind.PREDICTION and not self.paper.answers.is_number(address)
        if not (is_prediction or self.paper.answers.is_number(address)):
            return None
        blocks = working_piece(story, figure).alone(story.n)
        if sums := _sums(blocks):
            return sums
        # The last sentence gives the answer.
        return in_turn(*list(_reasons(blocks))[:-1]) if is_prediction else None

    def _in_words(self, address: Address) -> Part:
        """What leads up to a number that has no sum of its own, such as a lone mistake's weight."""
        figure = self.paper.answers.figure_of(address)
        step = working_of(self.story, figure) if self.paper.answers.is_number(address) else None
        if not step or figure_of(step.blocks[-1]) != figure:
            return None
        return _sums(step.blocks) or in_turn(*_reasons(step.blocks))

    def _searches(self, figures: Sequence[Address]) -> Iterator[Sentence]:
        """At each node whose candidates' gains no question asks for."""
        answers = self.paper.answers
        scored = {address.node for address in self.paper.figures if address.kind is Kind.GAIN}
        for figure in map(answers.figure_of, figures):
            node = answers.node(figure) if is_decision(figure) else None
            if node and node.children and node.winner and figure.node not in scored:
                yield self._search(node)

    def _search(self, node: PlacedNode) -> Sentence:
        n, tree, winner = self.story.n, self.story.tree_story(node.tree), node.winner
        assert winner
        scores = tree.scores if isinstance(tree, Stump) else NodeScores(n, node, tree.subject)
        others = [
            int(index)
            for index in np.argsort(-node.contending, kind="stable")
            if index + 1 != winner.number and node.contending[index] != NONE
        ]
        said = _("{place}, {test} has {best}.")
        if ties := node.ties():
            level = listed(quoted(n.values.test(tie.split)) for tie in ties)
            said = _("{place}, {test} has {best}, in a tie with {others}.", others=level)
        elif others:
            value = scores.merit(node.listing.gains.item(others[0]))
            said = _("{place}, {test} has {best}; next is {other}, with {value}.")
            if n.text(value) == n.text(scores.merit(winner.gain)):
                said = _("{place}, {test} has {best}; {other} is behind only before rounding.")
            said = said.filled(
                other=quoted(n.values.test(node.listing.split(others[0]))), value=value
            )
        test, best = quoted(n.values.test(winner.split)), scores.best_merit(winner.gain)
        return said.filled(place=self._place_of(node), test=test, best=best)

    def _place_of(self, node: PlacedNode) -> Sentence:
        """To begin a sentence. A student's drawing has no numbers on its nodes."""
        if not node.parent:
            return _("At the root")
        path = chained(
            conditions(self.story.n, node), pgettext("conditions", "{first} and {second}")
        )
        return _("Where {conditions}", conditions=path)


def _sums(blocks: Sequence[Block]) -> Sentence | None:
    worked = [block for block in blocks if isinstance(block, Equation) and block.working]
    lines = [as_one_line(structs.replace(equation, formula=None)) for equation in worked]
    return _("{equation}.", equation=clauses(lines)) if lines else None


def _reasons(blocks: Sequence[Block]) -> Iterator[Part]:
    return (block.text for block in blocks if isinstance(block, Paragraph) and block.is_answer)
