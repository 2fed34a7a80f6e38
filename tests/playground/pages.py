"""The playground, built and open in a browser."""

import os
from contextlib import contextmanager
from threading import Thread

import pytest

from tests.support.browser import visit
from web import packages, serving

# In CI the test runs regardless, and its build downloads what is missing.
needs_pyodide = pytest.mark.skipif(
    not packages.is_downloaded() and not os.environ.get("CI"),
    reason="needs Pyodide and its wheels (python -m web build)",
)
DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 375, "height": 667}


@contextmanager
def playground(browser, folder, **options):
    """It is served from a folder below the root, as a department's site would serve it."""
    (folder.parent / "index.html").touch()
    with serving.server_for(folder.parent) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            address = f"{serving.address_of(server)}{folder.name}/"
            with visit(browser, address, viewport=DESKTOP, **options) as page:
                yield page
        finally:
            server.shutdown()


def settle(page, state="ready"):
    """Python may have to start first, which on a busy machine is slow."""
    page.wait_for_selector(
        "#status[data-state]:not([data-state=busy], [data-state=working])", timeout=240_000
    )
    faults = page.locator("#fault").all_inner_texts()
    assert page.get_attribute("#status", "data-state") == state, faults


def paste(page, text):
    page.get_by_label("Paste your own table here").fill(text)


def solution(page):
    return page.frame_locator("#solution iframe")
