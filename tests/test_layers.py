"""Data flows one way: each layer imports only from itself and from those before it."""

import ast
import re

import pytest

from tests.support.command import ROOT

PACKAGE = ROOT / "tracer"
LAYERS = """basics languages registry settings data scoring libraries steps engine algorithms fitted
    document narration writers storage solutions coursework views api __init__ cli
    __main__""".split()  # noqa: SIM905
RANK = {part: rank for rank, part in enumerate(LAYERS)}


def sources(part):
    return sorted((PACKAGE / part).rglob("*.py")) or [PACKAGE / f"{part}.py"]


def imports(part):
    """Each module that the part imports, at the top or on use, as a list of names."""
    for path in filter(lambda path: path.exists(), sources(part)):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


def parts_used(part):
    inner = (names[1] for names in imports(part) if names[0] == "tracer" and names[1:])
    return {name if name in RANK else "__init__" for name in inner}


def test_every_part_has_a_layer():
    parts = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert {part.removesuffix(".py") for part in parts} <= RANK.keys()


@pytest.mark.parametrize("part", sorted(RANK))
def test_a_part_imports_nothing_from_a_later_layer(part):
    assert not {used for used in parts_used(part) if RANK[used] > RANK[part]}


def test_writers_know_only_the_blocks():
    assert parts_used("writers") <= {"document", "writers", "basics"}


def test_only_fitted_models_need_the_libraries():
    users = {part for part in RANK for names in imports(part) if names[0] in ("sklearn", "xgboost")}
    assert users <= {"fitted"}


def test_narration_leaves_sums_and_averages_to_the_layers_below():
    """A working such as (y − ȳ)² is an expression, and `terms.sum` writes one. Neither computes."""
    reckons = re.compile(
        r" @ |(?<!terms)(?<!self)\.(sum|mean|cumsum|prod|dot|var|std|collapse)\("
        r"|np\.(average|median|quantile|exp|log\w*|sqrt)\(|math\.(fsum|exp|log|log2|sqrt)\("
        r"|(?<![.\w])(?<!def )quantile\(|(spell|Quantity)\(sum\("
    )
    # Pictures work out their own geometry, and the calculator checks a line as a reader would.
    exempt = {"pictures", "calculator.py"}
    told = (path for path in sources("narration") if exempt.isdisjoint(path.parts[-2:]))
    lines = ((path, line) for path in told for line in path.read_text("utf-8").splitlines())
    assert not [f"{path.name}: {line.strip()}" for path, line in lines if reckons.search(line)]
