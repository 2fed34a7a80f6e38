"""The numbered lines of a short solution: which figures they work out, and their equations."""

from collections.abc import Iterator, Sequence
from math import ceil

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.expressions import Words
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers
from tracer.coursework.questions.blanks import each_row
from tracer.document.blocks import Equation
from tracer.document.walking import blocks_of
from tracer.narration.figures.sums import share_of
from tracer.narration.story import Story
from tracer.narration.tree.gains import NodeScores
from tracer.narration.workings import workings_of
from tracer.scoring.criteria import GainRatio

_MOST_CANDIDATES, _MOST_ROWS = 3, 4


def lines_of(answers: Answers, tree: Address) -> list[Address]:
    """A stored answer counts these lines, so the choice must stay as it is in every release."""
    if answers.problem.settings.algorithm.fits_residuals:
        lines = list(_of_boosting(answers, tree))
    elif tree.round and answers.get(tree.of(Kind.NORMALISER)) is not None:
        lines = _of_reweighting(answers, tree)
    else:
        lines = list(_of_search(answers, tree))
    return [a for a in lines if answers.get(a) is not None and a not in answers.problem.givens]


def _of_boosting(answers: Answers, tree: Address) -> Iterator[Address]:
    if tree.round == 1:
        yield Address(score=tree.score, kind=Kind.INIT)
    yield from _unlike(answers, tree, Kind.RESIDUAL)
    root = answers.node(tree.root)
    yield from (leaf.place.of(Kind.VALUE) for leaf in (root.leaves() if root else ()))
    yield from _unlike(answers, tree, Kind.PREDICTION)


def _of_reweighting(answers: Answers, place: Address) -> list[Address]:
    raw = _unlike(answers, place, Kind.RAW_WEIGHT)
    before = place.of(Kind.ERROR), place.of(Kind.ALPHA)
    return [*before, *raw, place.of(Kind.NORMALISER), *(a.of(Kind.WEIGHT) for a in raw)]


def _of_search(answers: Answers, tree: Address) -> Iterator[Address]:
    """To list the only candidate would be to name the split."""
    root = answers.grown(tree)
    if not root or root.scorer.divides_rows or len(root.listing.gains) < 2:
        return
    yield tree.root.of(Kind.IMPURITY)
    # From the middle of each third of the list, since those at its ends cut off a single row.
    third = len(root.listing.gains) / _MOST_CANDIDATES
    for number in dict.fromkeys(ceil((k + 0.5) * third) for k in range(_MOST_CANDIDATES)):
        gain = tree.root.of_candidate(number, Kind.GAIN)
        branches = root.scorer.divide(root.listing.split(number - 1), root.rows)
        yield from (gain.within("branch", k + 1).of(Kind.IMPURITY) for k in range(len(branches)))
        yield gain


def _unlike(answers: Answers, place: Address, kind: Kind) -> list[Address]:
    """The first few rows whose figures differ."""
    firsts: dict[str, Address] = {}
    for address in each_row(answers, place, kind):
        if (value := answers.get(address)) is not None:
            firsts.setdefault(f"{float(value):.9g}", address)
    return list(firsts.values())[:_MOST_ROWS]


def equations_of(story: Story, answers: Answers, lines: Sequence[Address]) -> list[Equation | None]:
    """With no formula in letters, which would show the slip up. A figure may have no equation."""
    told = workings_of(story, [address for address in lines if not address.candidate])

    def equation(address: Address) -> Equation | None:
        if address.candidate:
            return _of_candidate(story, answers, address)
        if address.kind is Kind.WEIGHT:
            return _of_weight(story, answers, address)
        own = blocks_of(Equation, told.get(address, ()))
        return structs.replace(own[-1], formula=None) if own else None

    return list(map(equation, lines))


def _of_weight(story: Story, answers: Answers, address: Address) -> Equation:
    """From the lines above it. The trace would work both of those out again."""
    n, parts = story.n, (address.of(Kind.RAW_WEIGHT), address.tree.of(Kind.NORMALISER), address)
    raw, total, weight = map(n.format("weight", ()), map(answers.get, parts))
    return n.printer.equation(n.letters.weight[address.row], None, raw / total, weight, None)


def _of_candidate(story: Story, answers: Answers, address: Address) -> Equation:
    """Worked here, since a gain goes on from its branches' impurities as the lines have them."""
    n, node = story.n, answers.node(address)
    assert node
    scores = NodeScores(n, node, story.tree_story(node.tree).subject)
    candidate, spell = structs.replace(address, parts=()), scores.impurity_format
    split = answers.get(candidate.of(Kind.SPLIT))
    parts = {k: rows for k, rows in enumerate(node.scorer.divide(split, node.rows), 1) if len(rows)}
    if branch := address.part("branch"):
        side, rows = Words(n.values.branch(split, branch - 1)), parts[branch]
        working = scores.impurity_working(rows, node.scorer.summarise(rows), side)[1]
        result = spell(answers.get(address))
        return n.printer.equation(scores.symbol[side], None, working, result, None)
    parent, children = node.record.summary, list(map(node.scorer.summarise, parts.values()))
    shares = [share_of(scores.terms, child.weight, parent.weight) for child in children]
    below = (answers.get(candidate.within("branch", k).of(Kind.IMPURITY)) for k in parts)
    gain = scores.criterion.gain_formula(spell(parent.impurity), shares, list(map(spell, below)))
    if isinstance(scores.criterion, GainRatio):
        gain = gain / spell(scores.criterion.split_information(parent, children))
    result = scores.gain_format(answers.get(address))
    return n.printer.equation(scores.gain_letter, None, gain, result, None)
