"""Remake the manual's pictures: python -m docs.pictures

It needs the test extra, TeX, pdftoppm, Chromium and npm.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tracer
from tests.playground.pages import playground, settle, solution
from tests.support.browser import chromium, visit
from web.building import build

FOLDER = Path(__file__).parent
EXAMPLES = FOLDER.parent / "examples"


def crop(pdf: Path, page: int, name: str, top: int, height: int) -> None:
    """At 100 pixels to the inch, and as wide as the text."""
    box = f"-f {page} -l {page} -r 100 -x 50 -y {top} -W 730 -H {height}".split()
    subprocess.run(["pdftoppm", "-png", "-singlefile", *box, pdf, FOLDER / name], check=True)


def handout(scratch: Path) -> None:
    tracer.load(EXAMPLES / "co2.toml").save(scratch / "co2.pdf")
    crop(scratch / "co2.pdf", 4, "handout", top=90, height=530)


def notes(scratch: Path) -> None:
    folder = shutil.copytree(EXAMPLES / "notes", scratch / "notes")
    subprocess.run([sys.executable, folder / "build.py"], check=True)
    crop(folder / "notes.pdf", 1, "notes", top=70, height=668)


def exam(scratch: Path) -> None:
    tracer.exam(EXAMPLES / "exam" / "final.toml", scratch / "exam")
    crop(scratch / "exam" / "exam.pdf", 2, "exam", top=50, height=605)


def web_page(scratch: Path) -> None:
    path = scratch / "sine.html"
    tracer.load(EXAMPLES / "sine_boosting.toml", show_rounds="1-25").save(path)
    window = {"width": 1330, "height": 860}
    with chromium() as browser, visit(browser, path, "#round10.root.2", viewport=window) as page:
        page.screenshot(path=FOLDER / "page.png")


def web_playground(scratch: Path) -> None:
    build(scratch / "playground")
    with chromium() as browser, playground(browser, scratch / "playground") as page:
        settle(page)
        for _step in range(3):
            solution(page).get_by_role("button", name="Next").click()
        page.screenshot(path=FOLDER / "playground.png")


def practice_page(scratch: Path) -> None:
    tracer.homework(EXAMPLES / "co2.toml", scratch / "co2", variants=3, format="html")
    path, window = scratch / "co2" / "practice.html", {"width": 1180, "height": 1060}
    with chromium() as browser, visit(browser, path, viewport=window) as page:
        for row, typed in enumerate(["161.67", "23.33", "36.67"]):
            page.locator("input").nth(row).fill(typed)
            page.keyboard.press("Enter")
        page.get_by_role("button", name="Hint").nth(1).click()
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=FOLDER / "practice.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        handout(Path(folder))
        notes(Path(folder))
        exam(Path(folder))
        web_page(Path(folder))
        practice_page(Path(folder))
        web_playground(Path(folder))
