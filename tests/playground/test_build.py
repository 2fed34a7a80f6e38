"""What the build ships, and what it refuses."""

import subprocess
import sys
import zipfile

import pytest

from tests.playground.pages import needs_pyodide
from tests.support.command import ROOT, environment
from tracer import TracerError
from web import building, packages, serving
from web.playground.words import WORDS

# Every call and download, for each algorithm. It prints the packages that they imported.
EVERYTHING = """
import sys
from importlib.metadata import packages_distributions
before = set(sys.modules)
from tests.playground.asking import EXAMPLES, ask
for inputs in {one["algorithm"]: one for one in reversed(EXAMPLES.values())}.values():
    inputs["settings"]["language"] = "de"
    for name in ask("solution", inputs)["downloads"]:
        assert "content" in ask("download", inputs, name)
    ask("table", inputs), ask("questions", inputs), ask("marks", inputs, {"root.split": "x"})
    assert "latex" in ask("piece", inputs, ask("pieces", inputs)["first"])
owners = packages_distributions()
print(*{owner for name in set(sys.modules) - before for owner in owners.get(name, ())})
"""


def test_every_dependency_is_shipped_or_left_out(tmp_path):
    packages.check_dependencies()
    project = tmp_path / "pyproject.toml"
    project.write_text('[project]\ndependencies = ["numpy>=1", "Sym_Py>=1"]')
    with pytest.raises(TracerError, match="Tracer needs sym-py"):
        packages.check_dependencies(project)


def test_the_playground_imports_only_what_is_shipped():
    done = subprocess.run(
        [sys.executable, "-c", EVERYTHING], env=environment(), capture_output=True, text=True
    )
    used = set(done.stdout.lower().replace("_", "-").split())
    assert "numpy" in used, done.stderr
    # msgspec uses typing-extensions only where it finds it.
    assert used - {"ensemble-tracer", "typing-extensions"} <= packages.PINS.shipped.keys()


def test_the_scripts_and_the_page_use_every_word():
    sources = "".join(p.read_text("utf-8") for p in (ROOT / "web/site").rglob("*.*"))
    assert [
        name for name in WORDS if f'"{name}"' not in sources and f"@{name}@" not in sources
    ] == []


@needs_pyodide
def test_the_site_is_small_and_has_every_pinned_package(site):
    assert sum(path.stat().st_size for path in site.rglob("*")) < 21e6
    with zipfile.ZipFile(next(site.glob("python/packages-*.zip"))) as archive:
        assert sum(name.endswith("/METADATA") for name in archive.namelist()) == len(
            packages.PINS.shipped
        )


def test_a_folder_of_other_files_is_neither_built_over_nor_served(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(TracerError, match="holds other files"):
        building.build(tmp_path)
    with pytest.raises(TracerError, match="python -m web build"):
        serving.server_for(tmp_path)
