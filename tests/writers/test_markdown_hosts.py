"""Markdown through the real pandoc and KaTeX."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest

import tracer
from tests.support.command import ROOT
from tests.support.documents import AWKWARD, document_of, formulas, long_mean, table_of
from tests.support.examples import example_trace
from tests.support.npm import needs_npm, npm_package
from tests.support.tex import needs_tex
from tracer.document.blocks import Paragraph, Space
from tracer.registry import ALGORITHMS
from tracer.writers.markdown import write_markdown

pytestmark = pytest.mark.skipif(
    not shutil.which("pandoc") and not os.environ.get("CI"), reason="needs pandoc"
)
RENDER_ALL = """
const katex = require(process.argv[1]);
const maths = JSON.parse(require("fs").readFileSync(0, "utf8"));
for (const [displayMode, tex] of maths) katex.renderToString(tex, {displayMode, strict: "error"});
console.log(maths.length);
"""


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    tracer.homework(ROOT / "examples/co2.toml", folder, format="markdown")
    papers = [path.read_text("utf-8") for path in sorted(folder.glob("*.md"))]
    traces = [example_trace(name).to_markdown(detail="steps") for name in ALGORITHMS]
    built = document_of(*formulas(), long_mean(), *(Paragraph((text,)) for text in AWKWARD))
    return "\n".join([*papers, *traces, write_markdown(built)])


def pandoc(markdown, *flags):
    command = ["pandoc", "--fail-if-warnings", *map(str, flags)]
    done = subprocess.run(command, input=markdown.encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def word_xml(markdown, folder):
    pandoc(markdown, "-o", folder / "out.docx")
    with zipfile.ZipFile(folder / "out.docx") as docx:
        return docx.read("word/document.xml").decode()


def maths_in(markdown):
    found = []

    def visit(node):
        if node.get("t") == "Math":
            found.append((node["c"][0]["t"] == "DisplayMath", node["c"][1]))
        return node

    json.loads(pandoc(markdown, "-t", "json"), object_hook=visit)
    return found


def test_every_equation_reaches_word_as_an_equation(everything, tmp_path):
    xml = word_xml(everything, tmp_path)
    assert xml.count("<m:oMath>") == len(maths_in(everything)) > 500
    assert r"\frac" not in xml and r"\text" not in xml


def test_the_space_for_an_answer_reaches_word(tmp_path):
    def paragraphs(*blocks):
        return word_xml(write_markdown(document_of(*blocks)), tmp_path).count("<w:p>")

    assert paragraphs(Space(5)) == paragraphs() + 5


@needs_tex
def test_pandoc_makes_a_pdf(everything, tmp_path):
    pandoc(everything, "-o", tmp_path / "out.pdf")
    text = subprocess.run(["pdftotext", tmp_path / "out.pdf", "-"], capture_output=True).stdout
    assert "Cylinders ≤ 5" in text.decode()


def test_users_text_stays_text_in_pandoc():
    cells = [*AWKWARD, "@smith", "a^b^", "{.x}", "a...b"]
    table = table_of(["Value"], [(cell,) for cell in cells])
    plain = pandoc(write_markdown(document_of(table)), "-t", "plain", "--columns", 999)
    lines = {line.strip().translate({8217: "'"}) for line in plain.splitlines()}
    assert set(cells) <= lines


@needs_npm("katex")
def test_katex_sets_every_formula_and_github_refuses_none(everything):
    maths = maths_in(everything)
    command = ["node", "-e", RENDER_ALL, npm_package("katex")]
    done = subprocess.run(command, input=json.dumps(maths), capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", f"{len(maths)}\n")
    assert r"\operatorname" not in everything
