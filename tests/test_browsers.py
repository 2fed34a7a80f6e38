"""The checks that the tests of pages rely on find what they are meant to."""

import pytest

from tests.support.browser import (
    chromium,
    firefox,
    needs_axe,
    needs_chromium,
    needs_firefox,
    serious_faults,
    served,
    visit,
)

HEAD = "<!doctype html><html lang=en><meta charset=utf-8><title>A</title>"
HEAD += '<link rel=icon href="data:,">'


@pytest.mark.parametrize(
    "launch",
    [pytest.param(chromium, marks=needs_chromium), pytest.param(firefox, marks=needs_firefox)],
)
def test_a_request_outside_the_site_fails_the_visit(launch, tmp_path):
    (tmp_path / "index.html").write_text(HEAD)
    with launch() as browser, served(tmp_path) as site, served(tmp_path) as other:
        with visit(browser, site) as page:
            assert page.evaluate("fetch('index.html').then((reply) => reply.ok)")
        with pytest.raises(AssertionError, match=other), visit(browser, site) as page:
            page.evaluate("(other) => fetch(other, { mode: 'no-cors' }).then(() => 0)", other)


@needs_chromium
@needs_axe
def test_axe_finds_a_button_with_no_name(tmp_path):
    (path := tmp_path / "page.html").write_text(HEAD + "<button></button>")
    with chromium() as browser, visit(browser, path) as page:
        assert [fault.partition(":")[0] for fault in serious_faults(page)] == ["button-name"]
