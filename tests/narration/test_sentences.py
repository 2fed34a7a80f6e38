"""Every sentence in the source can be extracted, translated and filled."""

import ast
import re
from pathlib import Path

import tracer

# Where each marker's templates are among its arguments.
TEMPLATES = {"_": slice(0, 1), "ngettext": slice(0, 2), "pgettext": slice(1, 2)}


def faults(source):
    nodes = list(ast.walk(ast.parse(source)))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    # A sentence that is given none of its places is declared ahead, and is `filled` later.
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
            if given and None not in given and places - own != given - own:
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
    assert [(path.name, *fault) for path, text in marked.items() for fault in faults(text)] == []


def test_each_kind_of_fault_is_found():
    source = 'from s import _\n_(f"{a}")\nngettext("{a}", "{b}", 2, a=1)\nfor _ in x: pass'
    assert sorted(line for line, fault in faults(source)) == [2, 3, 4]
