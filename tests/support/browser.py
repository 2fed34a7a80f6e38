"""Driving pages in the Chromium that is installed."""

import os
import shutil
from contextlib import contextmanager

import pytest

_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--disable-gpu",
]

# In CI the test runs regardless, and fails for want of a browser.
needs_chromium = pytest.mark.skipif(
    not _CHROMIUM and not os.environ.get("CI"), reason="needs Chromium (Debian: chromium)"
)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    assert _CHROMIUM, "Chromium isn't on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=_CHROMIUM, args=_FLAGS)
        yield browser
        browser.close()


@contextmanager
def visit(browser, path, link="", **options):
    """The file as a page. A console error, or a request for anything else, fails the test."""
    faults = []
    address = path.as_uri()
    with browser.new_context(offline=True, **options) as context:
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address + link)
        yield page
    assert not faults, faults
