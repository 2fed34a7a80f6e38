"""Tracer's time and memory, against scikit-learn in the same run: python -m benchmarks.run

To add a figure, write a function that yields its `Row` and list it in `MEASUREMENTS`.
"""

import compileall
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.model_selection import train_test_split

import tracer
from benchmarks.measuring import best_of, in_new_process, in_new_python, in_process, megabytes_held
from benchmarks.pages import until_usable
from tracer.data.build import build_dataset
from tracer.settings.declared import Settings


class Row(NamedTuple):
    name: str
    figure: float
    limit: float
    detail: str


class Job(NamedTuple):
    """One model, as Tracer traces it and as scikit-learn fits it."""

    name: str
    grow: Callable[..., tracer.Trace]
    estimator: Any
    X: Any
    y: Any
    settings: dict[str, Any]

    def trace(self) -> tracer.Trace:
        return self.grow(self.X, self.y, **self.settings)

    def fit(self) -> Any:
        return self.estimator(**self.settings).fit(self.X, self.y)


def boosting(name: str, X: Any, y: Any) -> Job:
    settings = {"n_estimators": 100, "max_depth": 3}
    return Job(name, tracer.boost, GradientBoostingRegressor, X, y, settings)


def forest(name: str, X: Any, y: Any, seed: int) -> Job:
    settings = {"n_estimators": 100, "max_depth": 10, "max_features": None, "random_state": seed}
    return Job(name, tracer.forest, RandomForestRegressor, X, y, settings)


def bundled(name: str) -> tuple[Any, Any]:
    cells = np.array(tracer.dataset(name))
    return cells[:, :-1], cells[:, -1]


SINE_BOOSTING = boosting("Sine boosting", *bundled("sine"))
SMALL = boosting("Boosting, 5,000 × 10", *make_friedman1(5_000, noise=1, random_state=0))
LARGE = boosting("Boosting, 50,000 × 10", *make_friedman1(50_000, noise=1, random_state=0))
SINE_FOREST = forest("Sine forest", *bundled("sine"), seed=0)
DIABETES = forest(
    "Diabetes forest", *train_test_split(*bundled("diabetes"), random_state=42)[::2], seed=42
)


def ratio(name: str, ours: float, theirs: float, limit: float) -> Row:
    return Row(name, ours / theirs, limit, f"{ours:.3f} s / {theirs:.3f} s")


def against_fit() -> Iterator[Row]:
    for job, limit, repeats in (
        (SINE_BOOSTING, 1.0, 25),
        (SMALL, 0.4, 5),
        (LARGE, 0.4, 2),
        (SINE_FOREST, 3.0, 15),
        (DIABETES, 5.0, 10),
    ):
        ours, theirs = best_of(repeats, in_process(job.trace), in_process(job.fit))
        yield ratio(f"{job.name}: time / fit", ours, theirs, limit)


def memory() -> Iterator[Row]:
    diabetes, small, large = (megabytes_held(job.trace) for job in (DIABETES, SMALL, LARGE))
    yield Row(f"{DIABETES.name}: MB held", diabetes, 25, "")
    yield Row(f"{SMALL.name}: MB held", small, 60, "")
    yield Row("Ten times the rows: memory", large / small, 11, f"{large:.0f} MB / {small:.0f} MB")


def growth() -> Iterator[Row]:
    large, small = best_of(4, in_process(LARGE.trace), in_process(SMALL.trace))
    yield ratio("Ten times the rows: time", large, small, 15)


def rendering() -> Iterator[Row]:
    (importing,) = best_of(3, in_new_python("-c", "import sklearn"))
    for job in (DIABETES, SMALL):
        # A new trace each time, because a trace keeps what it has worked out for show.
        seconds = min(in_process(job.trace().to_text)() for _ in range(3))
        yield ratio(f"{job.name}: text / import", seconds, importing, 1)


def start_up() -> Iterator[Row]:
    # As pip does when it installs a package, and so has done for scikit-learn.
    compileall.compile_dir(tracer.__path__[0], quiet=1)
    command = in_new_python("-m", "tracer", "boost", "co2")
    ours, theirs = best_of(7, command, in_new_python("-c", "import sklearn.ensemble"))
    yield ratio("tracer boost co2 / import", ours, theirs, 0.2)


def reading() -> Iterator[Row]:
    """From the file to a table that is checked and ready to learn from."""
    numbers = np.random.default_rng(0).normal(size=(100_000, 100))
    with TemporaryDirectory() as folder:
        path = f"{folder}/numbers.csv"
        header = ",".join(f"x{number}" for number in range(numbers.shape[1]))
        np.savetxt(path, numbers, "%.4f", ",", header=header, comments="")
        read: dict[str, Any] = {}
        ours, theirs = best_of(
            1,
            in_process(lambda: read.update(ours=build_dataset(path, None, Settings()))),
            in_process(lambda: read.update(theirs=pd.read_csv(path))),
        )
    yield ratio("100,000 × 100 CSV: time / pandas", ours, theirs, 10)
    values = np.array([*read["ours"].matrix, read["ours"].target.values]).T
    yield Row(
        "100,000 × 100 CSV: cells that differ", (values != read["theirs"].values).sum(), 0, ""
    )


def homework() -> Iterator[Row]:
    def variants() -> float:
        with TemporaryDirectory() as folder:
            flags = "--variants", "200", "--format", "latex", "-o", folder
            return in_new_python("-m", "tracer", "homework", "examples/co2.toml", *flags)()

    ours, theirs = best_of(3, variants, in_new_python("-c", "import sklearn.ensemble"))
    yield ratio("200 CO2 variants / import", ours, theirs, 10)


def practice() -> Iterator[Row]:
    """AdaBoost's working is among the longest, and has a picture in each round."""
    for name, recipe in (("CO2", "co2"), ("AdaBoost", "li_hang_adaboost")):
        with TemporaryDirectory() as folder:
            tracer.homework(f"examples/{recipe}.toml", folder, variants=50, format="html")
            size = Path(folder, "practice.html").stat().st_size
        yield Row(f"50 practice problems, {name}: MB", size / 1e6, 3, "")


def class_pdfs() -> Iterator[Row]:
    """From the command's start, with 30 keys and the file of all sheets as well."""
    compileall.compile_dir(tracer.__path__[0], quiet=1)

    def whole_class() -> float:
        with TemporaryDirectory() as folder:
            flags = "--variants", "30", "--format", "pdf", "-o", folder
            return in_new_python("-m", "tracer", "homework", "examples/co2.toml", *flags)()

    with TemporaryDirectory() as folder:
        tracer.homework("examples/co2.toml", folder, format="latex")
        one = in_new_process("pdflatex", f"-output-directory={folder}", f"{folder}/sheet.tex")
        ours, theirs = best_of(3, whole_class, one)
    yield ratio("30 sheets and keys as PDF / one sheet", ours, theirs, 30)


def j48() -> Iterator[Row]:
    """Each command from its start to its printed tree. Weka's cross-validates, unless told not."""
    compileall.compile_dir(tracer.__path__[0], quiet=1)
    soybean = "/usr/share/doc/weka/examples/soybean.arff"
    weka = "java", "-cp", "/usr/share/java/weka.jar", "weka.classifiers.trees.J48", "-t", soybean
    command = in_new_python("-m", "tracer", "tree", soybean, "--preset", "j48")
    ours, usual, bare = best_of(7, command, in_new_process(*weka), in_new_process(*weka, "-no-cv"))
    yield ratio("j48 on soybean / Weka's command", ours, usual, 2)
    yield ratio("The same / Weka's with -no-cv", ours, bare, 2)


def marking() -> Iterator[Row]:
    """Every script has a wrong start, so the model is run again for each."""
    with TemporaryDirectory() as folder:
        tracer.homework("examples/co2.toml", folder, variants=30, format="markdown")
        keys = Path(folder, "keys")
        for key in keys.glob("*.csv"):
            key.write_text(key.read_text().replace("init,", "init,1"))
        check = in_process(lambda: tracer.check(folder, keys))
        ours, theirs = best_of(3, check, in_new_python("-c", "import sklearn.ensemble"))
    yield ratio("Marking 30 variants / import", ours, theirs, 1.5)


def page() -> Iterator[Row]:
    from tests.support.browser import chromium

    with TemporaryDirectory() as folder, chromium() as browser:
        sine, co2 = Path(folder, "sine.html"), Path(folder, "co2.html")
        SINE_BOOSTING.trace().save(sine)
        tracer.load("examples/co2.toml").save(co2)
        ours, theirs = best_of(7, until_usable(browser, sine), until_usable(browser, co2))
    yield ratio("Sine page usable / CO2 page", ours, theirs, 2)


def playground() -> Iterator[Row]:
    """A new student's wait, with an empty cache. Loopback leaves out the time of the download."""
    from tests.playground import asking, pages
    from tests.support.browser import chromium
    from web.building import build

    with TemporaryDirectory() as folder, chromium() as browser:
        build(site := Path(folder, "playground"))
        start = time.perf_counter()
        with pages.playground(browser, site) as opened:
            pages.paste(opened, asking.TENNIS)
            pages.settle(opened)
            pages.solution(opened).get_by_text("to predict PlayTennis").wait_for()
            seconds = time.perf_counter() - start
    yield Row("Playground: to a pasted table's tree", seconds, 60, "seconds, from opening it")


MEASUREMENTS = (
    against_fit,
    memory,
    growth,
    rendering,
    start_up,
    reading,
    homework,
    practice,
    class_pdfs,
    marking,
    j48,
    page,
    playground,
)


def main(names: list[str]) -> int:
    """Runs the measurements that are named, or all. The status is 1 if any is over its limit."""
    known = {measure.__name__: measure for measure in MEASUREMENTS}
    if not known.keys() >= set(names):
        sys.exit(f"Choose from: {', '.join(known)}.")
    print(f"{'':38}{'Figure':>8}{'At most':>9}")
    are_met = []
    for name in names or known:
        for row in known[name]():
            are_met.append(row.figure <= row.limit)
            verdict = "" if are_met[-1] else "OVER"
            line = f"{row.name:38}{row.figure:8.2f}{row.limit:9g}  {verdict:4}  {row.detail}"
            print(line.rstrip(), flush=True)
    return 0 if all(are_met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
