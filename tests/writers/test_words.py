"""The words that writers print themselves, and the libraries that they lean on."""

from gettext import NullTranslations

import pytest
from wcwidth import wcswidth

from tests.support.documents import chain, document_of, formulas, grid, table_of, tree_of
from tracer.basics.sentences import catalogue
from tracer.document.blocks import Step
from tracer.writers.characters import display_width
from tracer.writers.html import write_html
from tracer.writers.latex import write_beamer, write_latex
from tracer.writers.listing import write_listing
from tracer.writers.markdown import write_markdown
from tracer.writers.text import write_step, write_text


class Marked(NullTranslations):
    def gettext(self, message):
        return f"Ø{message}"

    def pgettext(self, context, message):
        return f"Ø{message}"


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (write_text, ["ØSubtree 1"]),
        (write_markdown, ["Øif", "Øotherwise"]),
        (write_latex, ["Øif", "Øotherwise", "ØSubtree 1"]),
        (write_beamer, ["ØSection (continued)"]),
        (write_html, ["Øif", "ØTree", "ØShow the answer", "`ØStep ${current + 1} of", "Øchosen"]),
    ],
)
def test_a_writer_translates_its_own_words_whatever_it_wrote_before(write, words):
    document = document_of(formulas()[9], chain(25), tree_of(2), grid(30, 2))
    english = write(document)
    token = catalogue.set(Marked())
    try:
        translated = write(document)
    finally:
        catalogue.reset(token)
    assert [word for word in words if word not in translated] == []
    assert write(document) == english


def test_widths_agree_with_wcwidth_even_where_it_is_not_asked():
    texts = ["a" + chr(code) for code in range(0xA0, 0x3100)] + ["晴れ", "👩‍🔬"]
    assert [text for text in texts if display_width(text) != wcswidth(text)] == []


@pytest.mark.parametrize("width", [30, 100])
def test_a_listing_looks_like_a_worked_table_and_keeps_its_figures_as_typed(width):
    headers = ["Name", "What", "Size"]
    rows = [("晴れ", "A description that is long enough to wrap", "1.50"), ("007", "1e5", "10")]
    worked = write_step(Step("", (), (table_of(headers, rows, words=2),)), width=width)
    assert write_listing(headers, rows, right=[2], width=width) == worked
