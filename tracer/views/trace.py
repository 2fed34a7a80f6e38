"""The `Trace` that users hold."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tracer.basics.arithmetic import Array, Number
from tracer.basics.errors import TracerError, counted
from tracer.basics.files import FilePath
from tracer.document.blocks import Document
from tracer.registry.formats import ENDINGS
from tracer.solutions import output
from tracer.solutions.solution import Solution, solution_of
from tracer.steps.figures import Figures
from tracer.steps.importance import importance_of
from tracer.steps.runs import Run
from tracer.views.display import Displayed
from tracer.views.families import family_of
from tracer.views.mappings import FiguresView, SettingsView
from tracer.views.rounds import Round
from tracer.views.trees import Tree
from tracer.views.values import outcomes, plain, plain_array

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from tracer.views.pieces import Piece


class Trace(Displayed):
    """A model with every step of its making. `tracer.boost` and its fellows return one.

    The `to_*` methods and `save` take the showing settings as keywords: format, detail,
    show_rounds, only, predict, fragment, overlays, notation and language. Their defaults are the
    run's.
    """

    def __init__(self, run: Run | Solution) -> None:
        self._solution = run if isinstance(run, Solution) else solution_of(run)
        self._run = self._solution.run
        self._problem = self._run.problem

    def __repr__(self) -> str:
        data, trees = self._problem.data, counted(len(self._run.trees), "tree")
        trees = counted(len(self._run.inner), "model") if self._run.inner else trees
        algorithm, rows = self._problem.settings.algorithm.name, counted(len(data), "row")
        if not self._run.is_fitted:
            return f"<Trace of {algorithm}: {rows}>" if len(data) else f"<Trace of {algorithm}>"
        return f"<Trace of {algorithm} for {data.target.name!r}: {rows}, {trees}>"

    def __reduce__(self) -> tuple[type["Trace"], tuple[Solution]]:
        """The views are left behind, and are made again on demand."""
        return Trace, (self._solution,)

    @property
    def init(self) -> "Number | pd.Series[Any] | None":
        """F₀ of gradient boosting: a Series with many classes, and None for other algorithms."""
        init: Number | pd.Series[Any] | None = family_of(self._run).init(self._run)
        return init

    @cached_property
    def rounds(self) -> tuple[Round, ...]:
        """The rounds that were run. `rounds[0]` is round 1."""
        view, numbers = family_of(self._run).round, range(1, len(self._run.rounds) + 1)
        return tuple(view(self._solution, number) for number in numbers)

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        """The trees of every round, in order."""
        return tuple(tree for round_ in self.rounds for tree in round_.trees)

    @property
    def settings(self) -> SettingsView:
        """The settings that apply, with defaults filled in, as keys and as attributes."""
        return SettingsView(self._solution.showing)

    @cached_property
    def figures(self) -> Mapping[str, Any]:
        """Every figure of the working, in order, by addresses such as round1.row3.residual."""
        return FiguresView(Figures(self._run, self._solution.new_rows))

    @cached_property
    def pieces(self) -> "Mapping[str, Piece]":
        """The parts of the solution, in order, by names such as round1.tree."""
        from tracer.views.pieces import Pieces

        return Pieces(self._solution)

    def piece(
        self,
        name: str,
        *,
        columns: Iterable[str | int] | str | int | None = None,
        rows: Iterable[int] | int | None = None,
        top: int | None = None,
        after: int | None = None,
        blank: bool | Iterable[str | int] | None = None,
        digits: int | Mapping[str, int] | None = None,
    ) -> "Piece":
        """One part of the solution. A figure's address and .working give its equation.

        columns  a table's columns, by header or by place
        rows     a table's lines, by data row or else by place
        top      the best so many candidates
        after    the tree after so many splits
        blank    leaves the results empty, or only those in some columns
        digits   decimal places
        """
        from tracer.solutions.pieces import Catalogue
        from tracer.views.pieces import Piece

        options = {
            "columns": columns,
            "rows": rows,
            "top": top,
            "after": after,
            "blank": blank,
            "digits": digits,
        }
        with self._solution.speaking():
            return Piece(self._solution, Catalogue(self._solution).piece(name, options))

    @property
    def scores(self) -> dict[str, Number]:
        """Scores on the training, test and out-of-bag rows, such as train_mse."""
        return {name: plain(self._problem, score) for name, score in self._run.scores.items()}

    @property
    def feature_importances(self) -> "pd.Series[Any]":
        """Each feature's share of the decrease in impurity, by name."""
        import pandas as pd

        if self._run.inner:
            raise TracerError("A stack has no importances: its members are models of their own.")
        if not self._run.is_fitted:
            raise TracerError("No tree was fitted to rows here, so there are no importances.")
        names = pd.Index([feature.name for feature in self._problem.data.features], name="feature")
        shares = plain_array(self._problem, importance_of(self._run).final)
        return pd.Series(shares, names, name="importance")

    def predict(self, X: Any) -> Array:
        """A number or a class for each row. Columns are matched by name, or else by position."""
        return outcomes(self._problem, self._run.predict(self._solution.read_rows(X)).values)

    def predict_proba(self, X: Any) -> Array:
        """A line for each row, with a column for each class, sorted."""
        probabilities = self._run.predict(self._solution.read_rows(X)).probabilities
        if probabilities is None:
            raise TracerError("A regression has no probabilities. Use predict.")
        return plain_array(self._problem, probabilities.T)

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """What `predict` would give after each round."""
        stages = self._run.stages(self._solution.read_rows(X))
        return (outcomes(self._problem, stage.values) for stage in stages)

    def to_text(self, *, width: int = output.WIDTH, **showing: Any) -> str:
        """Plain text, in lines of at most `width` characters."""
        return self._render(".txt", showing, width=output.checked_width(width))

    def to_latex(self, **showing: Any) -> str:
        """A whole document, a `fragment` of one, or with format="beamer" slides."""
        return self._render(".tex", showing)

    def to_json(self, **showing: Any) -> str:
        """The data, the settings and every step, for `tracer.load` or for another program."""
        return self._render(".json", showing)

    def to_markdown(self, **showing: Any) -> str:
        """Markdown with pipe tables and TeX maths."""
        return self._render(".md", showing)

    def to_html(self, **showing: Any) -> str:
        """A web page that steps through the working, and needs no network."""
        return self._render(".html", showing)

    def to_frame(self, table: str) -> "pd.DataFrame":
        """The table of "rows", "rounds", "nodes" or "candidates", or a matrix.

        The matrices are "confusion", and for a forest or given trees "proximity".
        """
        from tracer.views.frames import frame_of

        return frame_of(self._run, self.rounds, table, self._solution.new_rows)

    def plot(
        self,
        kind: str,
        *,
        round: int | None = None,
        node: str | None = None,
        truth: Callable[..., Any] | None = None,
        stages: Sequence[int] | None = None,
    ) -> "Figure":
        """A matplotlib figure.

        `kind` is fit, stages, residuals, loss, importance, tree, splits, weights, partition or
        scatter. `round` counts from 1, `node` is an address, `truth` is a function of x to draw
        beside the fit, and `stages` lists the numbers of trees after which to draw it.
        """
        return output.draw(self._solution, kind, round=round, node=node, truth=truth, stages=stages)

    def save(self, path: FilePath, **showing: Any) -> None:
        """Write a file in the format of its ending: .txt, .tex, .json, .md, .html or .pdf."""
        output.save(self._solution, path, showing)

    def _document(self) -> Document:
        return output.document_of(self._solution)

    def _render(self, ending: str, showing: Mapping[str, Any], **options: Any) -> str:
        solution, formats = self._solution.shown_with(showing), ENDINGS[ending]
        wanted = solution.showing.format
        if wanted and wanted not in formats and "format" in showing:
            raise TracerError(f"to_{formats[0]} can't write {wanted}. Leave format out.")
        format = wanted if wanted and wanted in formats else formats[0]
        output.refuse_idle(showing, format)
        return output.render(solution, format, **options)
