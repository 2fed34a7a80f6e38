"""The error of a majority vote: with independent members, and at best and at worst without."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations
from operator import mul

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import (
    HALF,
    Expression,
    Numeral,
    Summation,
    Symbol,
    Words,
    call,
    total,
)
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, ngettext, pgettext, separated
from tracer.document.blocks import Block, Equation
from tracer.narration.figures.notation import K
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Heading, Part, answers
from tracer.narration.worksheet import WorksheetStory
from tracer.scoring.chances import Bound, majority_bound, tightest_bound
from tracer.steps.families.chance import Errors, votes_of
from tracer.steps.families.worksheet import places_in

_M, _P, _MAJORITY = Symbol("M"), Symbol("P"), Symbol("t")
_TERMS_WORKED, _TERMS_IN_BRIEF = 6, 3
# Past these, a term is too long to write out: as products of unlike errors, or as a binomial.
_MEMBERS_IN_PRODUCTS, _MEMBERS_IN_BINOMIAL = 4, 50


def chance_of(event: Sentence) -> Expression:
    return _P(Words(str(event)))


def _are_alike(errors: Sequence[Fraction]) -> bool:
    return len(set(errors)) == 1


class Votes:
    def __init__(self, story: WorksheetStory) -> None:
        self.story, self.n = story, story.n
        votes = votes_of(story.n.settings)
        self.cases = list(zip(votes, places_in(RUN, "case", len(votes)), strict=True))
        self._has_even = any(len(errors) % 2 == 0 for errors in votes)
        self._most = chance_of(pgettext("event", "most wrong"))
        self._even = chance_of(pgettext("event", "even split"))
        self._error = Words(str(pgettext("symbol", "Error")))

    def task(self) -> Iterator[Block]:
        n, settings = self.n, self.n.settings
        if settings.members and settings.error:
            said = _(
                "{M} members vote, and each is wrong with the chance {error}. Here {M} is "
                "{counts}, and {error} is {errors}."
            )
            counts, errors = listed(settings.members), listed(map(constant, settings.error))
            yield n.say(said.filled(M=_M, error=n.letters.error, counts=counts, errors=errors))
        if settings.errors:
            said = ngettext(
                "{count} member votes, and is wrong with the chance {errors}.",
                "{count} members vote, and are wrong with the chances {errors}.",
                len(settings.errors),
            )
            yield n.say(said.filled(errors=listed(map(constant, settings.errors))))

    def conventions(self) -> Iterator[Sentence]:
        if self.cases:
            yield _("There are two classes, so the vote is wrong when most of its members are.")
        if self._has_even:
            yield _("A coin settles an even split, so half of its chance counts as error.")

    def independent_formula(self) -> Iterator[Block]:
        n, e = self.n, self.n.letters.error
        said = _("{P} is the chance that exactly {k} of the {M} members are wrong.")
        opening = said.filled(P=_P(K), k=K, M=_M)
        if any(_are_alike(errors) for errors, _place in self.cases):
            ways = Symbol("C")(_M, K)
            said = _("If they err independently, with {ways} for the ways to choose them:")
            yield n.say(in_turn(opening, said.filled(ways=ways)))
            yield Equation(_P(K), ways * e**K * (1 - e) ** (_M - K))
        else:
            said = _(
                "If they err independently, each way to choose them adds a product: of their "
                "errors, and of the others' chances of being right."
            )
            yield n.say(in_turn(opening, said))

    def bound_formula(self) -> Iterator[Block]:
        n, e, m = self.n, self.n.letters.error, self.n.letters.round
        said = _(
            "A majority takes {t} members, the fewest that are more than half. So however the "
            "members' mistakes coincide, the vote's error is at most {bound}."
        )
        yield n.say(said.filled(t=_MAJORITY, bound=Summation(e[m], m) / _MAJORITY))

    def independent(self) -> Iterator[Block]:
        yield from () if self.story.is_summary else self.independent_formula()
        # One example of each kind: an odd number of members, an even one, and unlike errors.
        kinds = {(len(e) % 2, _are_alike(e)): place for e, place in reversed(self.cases)}
        for errors, place in self.cases:
            if self._is_worked(place, "votes", place in kinds.values()):
                yield from self._heading(errors)
                yield from self._independent(errors, place)
        columns = [(_("Most wrong"), Kind.MAJORITY_WRONG), (_("Even split"), Kind.EVEN_SPLIT)]
        yield from self._table(*(columns if self._has_even else ()), (_("Error"), Kind.VOTE_ERROR))

    def bounds(self) -> Iterator[Block]:
        yield from () if self.story.is_summary else self.bound_formula()
        for index, (errors, place) in enumerate(self.cases):
            if self._is_worked(place, "bounds", index == 0 or not _are_alike(errors)):
                yield from self._heading(errors)
                yield from self._bounds(errors, place)
        if not (self.n.is_brief and self.n.settings.members):
            yield from self._table(
                (_("Lower bound"), Kind.LEAST_ERROR), (_("Upper bound"), Kind.MOST_ERROR)
            )

    def _is_worked(self, place: Address, step: str, is_example: bool) -> bool:
        story = self.story
        given = (a for a in self.n.replaced if a.place == place and story.step_of(a).word == step)
        return len(self.cases) == 1 or story.is_worked(is_example, *given)

    def _heading(self, errors: Errors) -> Iterator[Block]:
        if len(self.cases) > 1:
            n, count = self.n, self.n.equals(_M, Numeral(str(len(errors))))
            error = n.equals(n.letters.error, constant(errors[0]))
            said = _("For {count} and {error}:", count=count, error=error)
            yield n.say(said if _are_alike(errors) else _("For the members whose errors differ:"))

    def _independent(self, errors: Errors, place: Address) -> Iterator[Block]:
        story, count = self.story, len(errors)
        wrong = range(count // 2 + 1, count + 1)
        terms = [place.within("wrong", k).of(Kind.CHANCE) for k in wrong]
        is_short = (
            len(terms) <= (_TERMS_IN_BRIEF if self.n.is_brief else _TERMS_WORKED) or story.works_all
        )
        for k, term in zip(wrong if is_short else wrong[:1], terms, strict=False):
            yield from story.work(_P(Numeral(str(k))), _exactly(errors, k), term)
        working = total(map(story.figure, terms)) if len(terms) <= self.n.room.terms else None
        if not is_short:
            working = None if self.n.is_brief else working
            said = _("Likewise up to {last}, and these are added up:", last=_P(Numeral(str(count))))
            yield self.n.say(said)
        most, even, error = map(place.of, (Kind.MAJORITY_WRONG, Kind.EVEN_SPLIT, Kind.VOTE_ERROR))
        yield from story.work(self._most, working, most)
        if count % 2:
            yield from story.work(self._error, None, error)
        else:
            yield from story.work(self._even, _exactly(errors, count // 2), even)
            yield from story.work(
                self._error, story.figure(most) + HALF * story.figure(even), error
            )

    def _bounds(self, errors: Errors, place: Address) -> Iterator[Block]:
        n, story = self.n, self.story
        plain, tight = majority_bound(errors), tightest_bound(errors)
        most, least = Words(str(_("Upper bound"))), Words(str(_("Lower bound")))
        if tight != plain:
            yield from story.work(most, self._bound(plain), place.of(Kind.ERROR_BOUND))
            yield n.say(in_turn(_("That can be sharpened."), _without(len(errors), tight)))
        yield from story.work(most, self._bound(tight), place.of(Kind.MOST_ERROR))
        right = tightest_bound([1 - error for error in errors])
        said = _("The same bound on the chance of being right gives a lower bound on the error.")
        yield n.say(in_turn(said, _without(len(errors), right)))
        working = self._bound(right)
        yield from story.work(least, working and 1 - working, place.of(Kind.LEAST_ERROR))

    def _bound(self, bound: Bound) -> Expression | None:
        chances, top = bound.chances, None
        if _are_alike(chances) and len(chances) > 1:
            top = len(chances) * constant(chances[0])
        elif len(chances) > self.n.room.terms:
            return None
        quotient = (top or total(map(constant, chances))) / bound.needed
        return call("min", Numeral("1"), quotient) if bound.value == 1 else quotient

    def _table(self, *columns: tuple[Sentence, Kind]) -> Iterator[Block]:
        if len(self.cases) == 1:
            return
        story, votes = self.story, [errors for errors, _place in self.cases]

        def cell(address: Address) -> Part:
            return story.figure(address) if address in story.run.figures else "–"

        errors = [constant(e[0]) if _are_alike(e) else separated(map(constant, e)) for e in votes]
        figures = (answers(h, (cell(at.of(kind)) for _e, at in self.cases)) for h, kind in columns)
        known = Heading(_M, list(map(len, votes))), Heading(self.n.letters.error, errors)
        yield self.n.table([*known, *figures])


def _without(members: int, bound: Bound) -> Sentence | None:
    if not (spared := members - len(bound.chances)):
        return None
    return ngettext(
        "Even with the member whose chance is largest, a majority needs {needed} of the others.",
        "Even with the {count} whose chances are largest, a majority needs {needed} of the others.",
        spared,
        needed=bound.needed,
    )


def _power(chance: Fraction, times: int) -> Expression:
    return constant(chance) ** times if times > 1 else constant(chance)


def _exactly(errors: Errors, k: int) -> Expression | None:
    """The working of the chance that exactly k members are wrong."""
    count = len(errors)
    if _are_alike(errors) and count <= _MEMBERS_IN_BINOMIAL:
        wrong, right = _power(errors[0], k), _power(1 - errors[0], count - k)
        return math.comb(count, k) * wrong * right if k < count else wrong
    if count > _MEMBERS_IN_PRODUCTS:
        return None
    return total(
        reduce(mul, (constant(e if m in chosen else 1 - e) for m, e in enumerate(errors)))
        for chosen in combinations(range(count), k)
    )
