"""The three measures of impurity for two classes, against the share of one."""

import numpy as np

from tracer.basics.sentences import _, capitalised
from tracer.document.charts import Chart
from tracer.narration.pictures.charts import chart, series
from tracer.scoring.criteria.classes import Entropy, Gini, Misclassification
from tracer.settings.declared import Settings

_POINTS = 101


def impurity_curves(settings: Settings) -> Chart:
    p = np.linspace(0, 1, _POINTS)
    criteria = (kind(settings, 2) for kind in (Entropy, Gini, Misclassification))
    curves = (series(capitalised(c.noun), "line", p, c.of_shares([p, 1 - p])) for c in criteria)
    across = _("Share of one class")
    return chart(_("Impurity of two classes"), across, _("Impurity"), curves, x_range=(0.0, 1.0))
