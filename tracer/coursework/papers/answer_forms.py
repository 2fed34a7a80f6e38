"""What a sheet says on how to write answers down."""

from tracer.basics.sentences import Sentence, _, alternatives, in_turn, pgettext
from tracer.coursework.answers import form_of
from tracer.coursework.marking.reading.replies import readings_of
from tracer.coursework.marking.reading.vocabulary import BEFORE_SPLIT, BEFORE_VALUE, NOTHING, one_of
from tracer.coursework.papers.paper import Paper
from tracer.document.blocks import Code
from tracer.steps.problem import Problem

# By whether splits are asked for, and whether rows are.
_FORMS = {
    (False, False): _("Write numbers as decimals or fractions."),
    (False, True): _("Write rows as {rows}, and numbers as decimals or fractions."),
    (True, False): _("Write splits as {splits}, and numbers as decimals or fractions."),
    (True, True): _(
        "Write splits as {splits}, rows as {rows}, and numbers as decimals or fractions."
    ),
}
_NODES = _(
    "For each node of a tree, give its split or, if it is a leaf, its value. Leave blank the nodes "
    "that your tree lacks, and add a line for any deeper one."
)
_SHARED_NAME = _("Where a name could mean a split or a leaf, put {split} or {leaf} before it.")
_SIZE, _COLOUR = pgettext("example", "Size"), pgettext("example", "Colour")
_RED, _BLUE = pgettext("example", "red"), pgettext("example", "blue")


def handing_in(paper: Paper) -> Sentence | None:
    problem = paper.answers.problem
    forms = {form_of(address, problem): address for address in paper.figures}
    if not forms:
        return None
    has_shared_name = "node" in forms and any(
        len(readings_of(problem, forms["node"], f.name)) > 1 for f in problem.data.features
    )
    return in_turn(
        _(
            "Show your working here, and enter your results in {file}.",
            file=_("the xlsx answer file that has your name")
            if paper.student
            else Code("answers.xlsx"),
        ),
        _FORMS["split" in forms or "node" in forms, "rows" in forms].filled(
            splits=alternatives(map(Code, _example_splits(problem))),
            rows=alternatives([Code("1 2 3"), Code(str(NOTHING))]),
        ),
        _NODES if "node" in forms else None,
        _SHARED_NAME.filled(split=Code(str(BEFORE_SPLIT)), leaf=Code(str(BEFORE_VALUE)))
        if has_shared_name
        else None,
    )


def _example_splits(problem: Problem) -> list[str]:
    """In made-up names, since a real one might be the answer."""
    examples, settings = [], problem.settings
    if len(problem.categorical) < len(problem.data.features):
        examples.append(f"{_SIZE} {settings.comparison} 2.5")
    if problem.categorical:
        others = {
            "multiway": str(_COLOUR),
            "subsets": one_of(str(_COLOUR), [str(_RED), str(_BLUE)]),
        }
        examples.append(others.get(settings.category_split, f"{_COLOUR} = {_RED}"))
    return examples
