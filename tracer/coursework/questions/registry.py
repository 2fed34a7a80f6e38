"""Every kind of question. To add one, declare it in `kinds/` and list it here."""

from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.sentences import _
from tracer.coursework.questions.kinds import (
    c45,
    criteria,
    drawings,
    gaps,
    givens,
    models,
    pruning,
    rounds,
    shown_trees,
    slips,
    stacks,
    trees,
    worksheets,
)
from tracer.coursework.questions.question import START, QuestionKind

_DECLARED = (
    rounds.INIT,
    rounds.OUT_OF_BAG,
    rounds.RESIDUALS,
    trees.IMPURITY,
    c45.AVERAGE_GAIN,
    trees.SPLIT,
    c45.DIVIDED_ROWS,
    trees.TREE,
    pruning.PRUNING,
    pruning.ERROR_RATES,
    pruning.CROSS_VALIDATION,
    rounds.UPDATE,
    rounds.LOSS,
    rounds.ERROR_AND_ALPHA,
    rounds.WEIGHTS,
    models.PREDICTIONS,
    models.OOB_ERROR,
    pruning.VALIDATION,
    models.NEW_ROWS,
    models.IMPORTANCE,
    criteria.OTHER_SPLIT,
    drawings.HEAVIER_ROWS,
    drawings.DRAW_STUMP,
    drawings.DRAW_PARTITION,
    shown_trees.CLASSIFY,
    shown_trees.PRUNE,
    gaps.GAPS,
    gaps.SPLIT_GAPS,
    slips.FIND_SLIP,
    *givens.KINDS,
    *worksheets.KINDS,
    *stacks.KINDS,
)
KINDS = {kind.name: kind for kind in _DECLARED}

# A teacher picks this one by an address, and never by its name.
FIGURE = QuestionKind("figure", _("A figure"), 1, START, lambda answers, at: [at], room=2)


def kind_named(name: str) -> QuestionKind:
    if name not in KINDS:
        raise TracerError(f'There is no kind of question "{name}". {did_you_mean(name, KINDS)}')
    return KINDS[name]
