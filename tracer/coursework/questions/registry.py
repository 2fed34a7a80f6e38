"""Every kind of question. To add one, declare it in this folder and list it here."""

from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.sentences import _
from tracer.coursework.questions import (
    gaps,
    on_c45,
    on_criteria,
    on_drawings,
    on_givens,
    on_models,
    on_pruning,
    on_rounds,
    on_shown_trees,
    on_slips,
    on_stacks,
    on_trees,
    on_worksheets,
)
from tracer.coursework.questions.question import START, QuestionKind

_DECLARED = (
    on_rounds.INIT,
    on_rounds.OUT_OF_BAG,
    on_rounds.RESIDUALS,
    on_trees.IMPURITY,
    on_c45.AVERAGE_GAIN,
    on_trees.SPLIT,
    on_c45.DIVIDED_ROWS,
    on_trees.TREE,
    on_pruning.PRUNING,
    on_pruning.ERROR_RATES,
    on_pruning.CROSS_VALIDATION,
    on_rounds.UPDATE,
    on_rounds.LOSS,
    on_rounds.ERROR_AND_ALPHA,
    on_rounds.WEIGHTS,
    on_models.PREDICTIONS,
    on_models.OOB_ERROR,
    on_pruning.VALIDATION,
    on_models.NEW_ROWS,
    on_models.IMPORTANCE,
    on_criteria.OTHER_SPLIT,
    on_drawings.HEAVIER_ROWS,
    on_drawings.DRAW_STUMP,
    on_drawings.DRAW_PARTITION,
    on_shown_trees.CLASSIFY,
    on_shown_trees.PRUNE,
    gaps.GAPS,
    gaps.SPLIT_GAPS,
    on_slips.FIND_SLIP,
    *on_givens.KINDS,
    *on_worksheets.KINDS,
    *on_stacks.KINDS,
)
KINDS = {kind.name: kind for kind in _DECLARED}

# A teacher picks this one by an address, and never by its name.
FIGURE = QuestionKind("figure", _("A figure"), 1, START, lambda answers, at: [at], room=2)


def kind_named(name: str) -> QuestionKind:
    if name not in KINDS:
        raise TracerError(f'There is no kind of question "{name}". {did_you_mean(name, KINDS)}')
    return KINDS[name]
