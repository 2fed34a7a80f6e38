"""Driving pages in the Chromium and the Firefox that are installed, through Playwright."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from tests.support.npm import needs_npm, npm_package

_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

# Neither browser does errands of its own, or looks up any name.
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}

# In CI the test runs regardless, and fails for want of a browser.
needs_chromium = pytest.mark.skipif(
    not _CHROMIUM and not os.environ.get("CI"), reason="needs Chromium (Debian: chromium)"
)
needs_firefox = pytest.mark.skipif(
    not _FIREFOX and not os.environ.get("CI"), reason="needs Firefox (Debian: firefox-esr)"
)
needs_axe = needs_npm("axe-core")

_drivers = []


@contextmanager
def _driver():
    """A thread can run only one Playwright, so browsers that are open together share it."""
    from playwright.sync_api import sync_playwright

    with ExitStack() as stack:
        if not _drivers:
            _drivers.append(stack.enter_context(sync_playwright()))
            stack.callback(_drivers.clear)
        yield _drivers[0]


@contextmanager
def chromium():
    assert _CHROMIUM, "Chromium isn't on the PATH."
    with (
        _driver() as driver,
        driver.chromium.launch(executable_path=_CHROMIUM, args=_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def firefox():
    """The stock browser, over WebDriver BiDi. It can't pretend to print, or to be dark."""
    assert _FIREFOX, "Firefox isn't on the PATH."
    options = {"executable_path": _FIREFOX, "firefox_user_prefs": _PREFERENCES}
    with _driver() as driver, driver.firefox.launch(channel="moz-firefox", **options) as browser:
        yield browser


@contextmanager
def visit(browser, place, link="", **options):
    """A file, or a site that is `served`, as a page.

    A console error, or a request for anything outside it, fails the test.
    """
    faults = []
    is_file = isinstance(place, Path)
    address = place.as_uri() if is_file else place
    own = (address, "data:", "blob:")
    with browser.new_context(offline=is_file, **options) as context:
        context.set_default_timeout(30_000)
        context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(address + link)
        yield page
    assert not faults, faults


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served(folder):
    """The address of the folder as a static site on loopback."""
    handler = partial(_QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def serious_faults(page):
    """What axe-core finds serious or critical in the page as it stands, a line for each element."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((npm_package("axe-core") / "axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] }).then((all) => all.violations)")
    return [
        f"{rule['id']}: {node['html'][:120]}: {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
