"""What a paper without formulas must still say: the choices that no student could know by heart."""

from collections.abc import Iterator

from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _
from tracer.coursework.families import family_of
from tracer.coursework.papers.paper import Paper
from tracer.document.blocks import Paragraph
from tracer.document.walking import blocks_of
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Narrator, Part
from tracer.narration.story import Story
from tracer.narration.tree.cross_validation import folds_rule
from tracer.narration.tree.pruning import leaf_cost
from tracer.scoring.error_estimates import z_score

_LIMITS = {
    "c45": _(
        "Errors are estimated as C4.5 does, with its correction of ½, at the confidence "
        "{confidence}, for which z is {z}."
    ),
    "normal": _(
        "Errors are estimated by the upper limit of the normal approximation, at the confidence "
        "{confidence}, for which z is {z}."
    ),
}


def essentials(story: Story, paper: Paper) -> Iterator[Part]:
    n = story.n
    yield from family_of(n.problem).essentials(story, paper.rounds)
    yield from _pruning(story)
    if n.settings.folds and n.settings.ccp_alpha is not None:
        yield from (rule.text for rule in blocks_of(Paragraph, folds_rule(n)))
    yield from _importance(n, paper)


def _pruning(story: Story) -> Iterator[Sentence]:
    n, settings = story.n, story.n.settings
    if settings.ccp_alpha is not None:
        yield _(
            "A leaf costs its {cost}.", cost=leaf_cost(story.tree_story(story.run.trees[0]).root)
        )
    if settings.prune == "pessimistic":
        said = _("The pessimistic estimate has a penalty of {penalty} for each leaf.")
        yield said.filled(penalty=constant(settings.leaf_penalty))
    elif settings.prune in _LIMITS:
        z = n.format("error", (), size=1)(z_score(settings.confidence))
        yield _LIMITS[settings.prune].filled(confidence=constant(settings.confidence), z=z)
    if settings.min_split_loss > 0:
        yield _("In pruning, a weak split stays for as long as a split below it does.")


def _importance(n: Narrator, paper: Paper) -> Iterator[Sentence]:
    if paper.asks_for(Kind.IMPORTANCE):
        yield _(
            "A split credits its feature with the fall in impurity that it gives the whole tree."
        )
        if len(n.run.trees) > 1 or n.settings.importance == "per_split":
            yield family_of(n.problem).pooling[n.settings.importance].filled(alpha=n.letters.alpha)
        yield _("Scale the importances to total 1.")
