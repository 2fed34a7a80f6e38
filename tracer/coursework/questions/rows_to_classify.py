"""Rows to send down a tree that is shown: new ones, which between them reach different leaves."""

from tracer.coursework.answers import Answers
from tracer.coursework.tables import beside, cells_of, is_among
from tracer.coursework.variants.drafts import Chance
from tracer.data.dataset import Rows
from tracer.data.new_rows import read_new_rows
from tracer.settings.declared import Settings

_ROWS, _TRIED = 3, 40


def with_rows_to_classify(answers: Answers) -> Answers:
    """The recipe's own rows stay, and so do those made up for its given trees."""
    problem, settings = answers.problem, answers.problem.settings
    if settings.predict is not None or settings.trees or not answers.run.trees:
        return answers
    data, chance = problem.data, Chance("rows to classify")
    columns = [list(filter(None, cells)) or ["0"] for cells in cells_of(data).values()]
    mixed = dict.fromkeys(tuple(map(chance.among, columns)) for _ in range(_TRIED))
    tried = [row for row in mixed if not is_among(data, row)]
    if len(tried) < _ROWS:
        tried += (tuple(beside(data, r, settings.comparison)) for r in mixed if r not in tried)
        tried = [row for row in tried if not is_among(data, row)] or tried

    def read(rows: list[tuple[str, ...]]) -> Rows:
        table = {feature.name: [row[k] for row in rows] for k, feature in enumerate(data.features)}
        return read_new_rows(table, data, Settings(decimal="point"))

    firsts: dict[tuple[tuple[int, ...], ...], tuple[str, ...]] = {}
    for row, values in zip(tried, problem.inputs_of(read(tried)).T, strict=True):
        firsts.setdefault(tuple(tree.ends(values)[0].path for tree in answers.run.trees), row)
    longest_first = sorted(firsts, key=lambda paths: -sum(map(len, paths)))
    chosen = list(dict.fromkeys([*(firsts[paths] for paths in longest_first), *tried]))[:_ROWS]
    return Answers(answers.run, read(sorted(chosen, key=tried.index)))
