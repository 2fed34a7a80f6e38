"""How much a student could earn by copying the answers to another's paper."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Number, round_half_away
from tracer.coursework.answers import COUNTS, form_of
from tracer.coursework.model_answers import plainly
from tracer.coursework.papers.paper import Paper

# A figure and its value, with the points that it earns.
Earnings: TypeAlias = Mapping[tuple[Address, str], float]

# What pure and evenly mixed nodes give, and what anyone would guess.
_GIVEAWAYS = (0, 0.5, 1)
_NOISE = 1e-9


def worth_copying(paper: Paper) -> Earnings:
    """The splits, and the numbers that take work. A class could as well be guessed."""
    answers, found = paper.answers, {}
    for address, points in shares_of(paper).items():
        figure = answers.figure_of(address)
        if paper.answers.is_number(address) and not is_giveaway(paper, address):
            rounded = round_half_away(answers.get(address), paper.terms.places_of(figure))
            found[address, str(rounded)] = points
        elif form_of(figure, answers.problem) not in ("number", "class"):
            found[address, plainly(answers, address, paper.terms)] = points
    return found


def copied(own: Earnings, other: Earnings) -> float:
    """The share of a paper's points for answers that the other has too."""
    return sum(points for answer, points in own.items() if answer in other)


def most_alike(papers: Mapping[str, Paper]) -> tuple[float, str, str]:
    """The largest share of points that one paper's answers earn on another, and whose they are."""
    names = list(papers)
    earnings = [worth_copying(paper) for paper in papers.values()]
    holders = defaultdict(list)
    for number, own in enumerate(earnings):
        for answer in own:
            holders[answer].append(number)
    best = 0.0, "", ""
    for number, own in enumerate(earnings):
        shares = np.zeros(len(names))
        for answer, points in own.items():
            shares[holders[answer]] += points
        shares[number] = 0
        if shares.max() > best[0] + _NOISE:
            best = float(shares.max()), names[number], names[shares.argmax()]
    return best


def shares_of(paper: Paper) -> dict[Address, float]:
    whole = paper.points or 1
    asked = ((float(q.points / whole), q.figures) for q in paper.questions)
    return {address: share / len(figures) for share, figures in asked for address in figures}


def is_giveaway(paper: Paper, address: Address) -> bool:
    """A number that is right without any working, such as an entropy of 1 or a gain of 0."""
    is_worked_out = paper.answers.is_number(address) and address.kind not in COUNTS
    return is_worked_out and is_plain(paper.answers.get(address))


def is_plain(value: Number) -> bool:
    return any(abs(abs(float(value)) - plain) < _NOISE for plain in _GIVEAWAYS)
