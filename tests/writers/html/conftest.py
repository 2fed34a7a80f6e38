from contextlib import ExitStack

import pytest

from tests.support.browser import chromium, visit
from tracer.document.blocks import Document
from tracer.writers.html import write_html


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens a document, a trace or markup."""
    with ExitStack() as pages:

        def opened(source, link="", **options):
            path = tmp_path / "trace.html"
            if isinstance(source, Document):
                source = write_html(source)
            if isinstance(source, str):
                path.write_text(source, encoding="utf-8")
            else:
                source.save(path)
            return pages.enter_context(visit(browser, path, link, **options))

        yield opened
