"""Every sentence in the source can be extracted, translated and filled."""

import ast
import re
from pathlib import Path

import tracer

# Where each marker's templates are among its arguments.
TEMPLATES = {"_": slice(0, 1), "ngettext": slice(0, 2), "pgettext": slice(1, 2)}


def filled_later(source):
    """The places that `filled` is given, for sentences that are declared ahead of their values."""
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return {k.arg for c in calls if getattr(c.func, "attr", "") == "filled" for k in c.keywords}


def faults(source, later=frozenset()):
    nodes = list(ast.walk(ast.parse(source)))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    for call in calls:
        if (marker := getattr(call.func, "id", "")) not in TEMPLATES:
            continue
        texts = call.args[: TEMPLATES[marker].stop]
        if not all(isinstance(getattr(text, "value", None), str) for text in texts):
            yield call.lineno, "not a literal"
            continue
        given = {keyword.arg for keyword in call.keywords}
        own = {"count"} if marker == "ngettext" else set()
        for template in call.args[TEMPLATES[marker]]:
            places = set(re.findall(r"\{(\w+)\}", template.value))
            if None not in given and not given <= places | own <= given | own | later:
                yield call.lineno, "places differ from keywords"
    if any(isinstance(node, ast.alias) and node.name == "_" for node in nodes):
        for node in nodes:
            is_stored = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            if (is_stored and node.id == "_") or (isinstance(node, ast.arg) and node.arg == "_"):
                yield node.lineno, "_ is rebound"


def test_the_source_has_no_faulty_sentence():
    sources = {path: path.read_text("utf-8") for path in Path(tracer.__file__).parent.rglob("*.py")}
    marked = {path: text for path, text in sources.items() if "basics.sentences" in text}
    assert len(marked) > 20
    later = set().union(*(filled_later(text) for text in sources.values() if ".filled(" in text))
    assert [(p.name, *fault) for p, text in marked.items() for fault in faults(text, later)] == []


def test_each_kind_of_fault_is_found():
    source = 'from s import _\n_(f"{a}")\nngettext("{a}", "{b}", 2, a=1)\nfor _ in x: pass'
    assert sorted(line for line, fault in faults(source)) == [2, 3, 4]
