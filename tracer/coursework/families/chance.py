"""Homework on the chances of bootstrap samples and votes."""

from collections.abc import Mapping
from typing import Any, ClassVar

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import decimal_text
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, ngettext
from tracer.coursework.answers import Answers
from tracer.coursework.families.defaults import Slips
from tracer.coursework.families.worksheet import WorksheetFamily
from tracer.coursework.variants.drafts import Chance
from tracer.coursework.variants.sources import Source, as_written, nearby_chance
from tracer.steps.families.chance import votes_of
from tracer.steps.families.worksheet import Worksheet
from tracer.steps.problem import Problem

# The chances of large samples are all alike, so even a small one must range this far.
_LEAST_RANGE_OF_ROWS = 30


class Chances(WorksheetFamily):
    carried = ("probability",)
    slips: ClassVar[Mapping[str, Sentence]] = {
        "complement": _("This is the chance of the opposite. Take it from 1."),
        "even_split": _("An even split counts as half an error."),
    }

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        return "left_out", "vote_error", "bound"

    def carries(self, problem: Problem, quantity: str) -> bool:
        return True

    def what_and_whose(
        self, answers: Answers, address: Address
    ) -> tuple[Sentence, Sentence | None]:
        assert address.kind
        settings, what = answers.problem.settings, address.kind.noun
        if wrong := address.part("wrong"):
            what = ngettext(
                "the chance that exactly {count} is wrong",
                "the chance that exactly {count} are wrong",
                wrong,
            )
        if size := address.part("size"):
            return what, ngettext("{count} row", "{count} rows", (settings.rows or ())[size - 1])
        if not (case := address.part("case")):
            return what, None
        errors = votes_of(settings)[case - 1]
        if len(set(errors)) > 1:
            return what, _("the members whose errors differ")
        whose = ngettext(
            "{count} member of error {error}", "{count} members of error {error}", len(errors)
        )
        return what, whose.filled(error=decimal_text(errors[0]))

    def likely_slips(
        self, answers: Answers, run: Worksheet, address: Address, right: float
    ) -> Slips:
        if address.kind is Kind.VOTE_ERROR and (even := answers.get(address.of(Kind.EVEN_SPLIT))):
            yield from (("even_split", right + sign * even / 2) for sign in (1, -1))
        yield "complement", 1 - right

    def is_worth_a_prompt(self, run: Worksheet, address: Address) -> bool:
        return address.kind in (Kind.LEFT_OUT, Kind.EVEN_SPLIT, Kind.VOTE_ERROR, Kind.MOST_ERROR)

    def source(self, problem: Problem, chance: Chance | None) -> Source:
        """The numbers of members stay, since they decide how much work there is."""
        settings = problem.settings
        own = as_written(settings, "rows", "error", "errors")
        if chance and settings.rows:
            spans = ((max(2, rows // 2), max(rows, _LEAST_RANGE_OF_ROWS)) for rows in settings.rows)
            own["rows"] = _distinct([least + chance.below(span) for least, span in spans])
        if chance and settings.error:
            own["error"] = _distinct([nearby_chance(error, chance) for error in settings.error])
        if chance and settings.errors:
            own["errors"] = [nearby_chance(error, chance) for error in settings.errors]
        return Source({}, None, own)


def _distinct(values: list[Any]) -> list[Any]:
    """A variant that loses a case so has less work, and screening passes it over."""
    return list(dict.fromkeys(values))


FAMILY = Chances()
