"""Which search a run's settings call for."""

from tracer.scoring.criteria import Targets
from tracer.scoring.scan import Scorer
from tracer.scoring.search_space import SearchSpace


def scorer_for(space: SearchSpace, targets: Targets) -> Scorer:
    """The others are imported only by a run that needs one."""
    if space.conventions.is_c45:
        from tracer.scoring.c45 import C45Scorer

        return C45Scorer(space, targets)
    if space.settings.missing == "default_branch":
        from tracer.scoring.default_branch import DefaultBranchScorer

        return DefaultBranchScorer(space, targets)
    if space.settings.missing == "fractional" and any(f.has_gaps for f in space.data.features):
        from tracer.scoring.fractional import FractionalScorer

        return FractionalScorer(space, targets)
    return Scorer(space, targets)
