"""The package as it is shipped: a wheel, run from an empty folder outside the checkout."""

import ast
import os
import re
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import polib
import pytest

# Every job in one Python, since starting one takes longer than most jobs do.
RUN_EACH_LINE = """
import shlex, sys
import tracer.cli
assert tracer.cli.__file__.startswith(sys.argv[1])
for line in sys.argv[2:]:
    try:
        tracer.cli.main(shlex.split(line))
    except SystemExit as ended:
        assert ended.code == 0, line
"""
JOBS = [
    "split 9,5 -o found.txt",
    "boost co2 --max-depth 2 --n-estimators 2 --language {language} -o cars.toml",
    "show cars.toml -o solution.txt",
    "pieces cars.toml -o cars.tex",
    "homework cars.toml --roster class.txt --format latex -o hw",
    "exam exam.toml --format latex -o exam",
    "check hw hw/keys/ana-ruiz.csv -o grades.csv",
    "step cars.toml --quiz",
    "homework cars.toml --format html -o practice",
]
IN_THE_LANGUAGE = (
    "solution.txt",
    "cars.tex",
    "hw/sheets/ana-ruiz.tex",
    "exam/exam.tex",
    "practice/practice.html",
)
# Only a model that was fitted with it needs it.
BROUGHT_BY_THE_USER = {"sklearn"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def python(site, folder, *arguments):
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONUTF8": "1", "PYTHONPATH": str(site)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_wheel_runs_the_main_job_without_pandas_or_matplotlib(site, tmp_path):
    assert (site / "tracer" / "py.typed").exists()
    done = python(site, tmp_path, "-X", "importtime", "-m", "tracer", "boost", "co2")
    assert "/ 6 = 161.67" in done.stdout
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()
    }
    assert "numpy" in imported
    assert not imported & {"pandas", "matplotlib", "sklearn", "xgboost"}


@pytest.mark.parametrize("language", ["de", "zh"])
def test_the_wheel_does_the_manuals_six_jobs(language, site, tmp_path):
    (tmp_path / "class.txt").write_text("Ana Ruiz\n")
    (tmp_path / "exam.toml").write_text('exercises = ["cars.toml"]\n')
    jobs = [job.format(language=language) for job in JOBS]
    stepped = python(site, tmp_path, "-c", RUN_EACH_LINE, site, *jobs).stdout

    def text(name):
        return (tmp_path / name).read_text(encoding="utf-8")

    assert "0.9403" in text("found.txt")
    assert "/ 6 = 161.67" in text("solution.txt") and "/ 6 = 161.67" in stepped
    assert ",24,24," in text("grades.csv")
    catalogue = polib.pofile(site / "tracer" / "languages" / f"{language}.po")
    word = catalogue.find("Row").msgstr
    assert word
    assert [name for name in IN_THE_LANGUAGE if word not in text(name)] == []


def modules_imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_every_library_that_is_imported_is_declared(site):
    def plain(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    (wheel,) = metadata.distributions(path=[str(site)])
    declared = {plain(line) for line in wheel.requires if not re.search("'(test|lint)'", line)}
    imported = {
        module.partition(".")[0] for path in site.rglob("*.py") for module in modules_imported(path)
    }
    libraries = imported - sys.stdlib_module_names - BROUGHT_BY_THE_USER - {"tracer"}
    packages = metadata.packages_distributions()
    assert "numpy" in libraries
    assert [n for n in libraries if not declared & set(map(plain, packages.get(n, [n])))] == []
