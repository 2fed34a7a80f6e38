"""How soon a page can be used."""

from pathlib import Path
from typing import Any

from benchmarks.measuring import Timer

# Presses Next in the first frame that shows a step and the controls, and ends once that is drawn.
_FIRST_USE = """
window.usable = new Promise((resolve) => {
  const isShown = (selector) => document.querySelector(selector)?.checkVisibility();
  const attempt = () => {
    if (!isShown("[name=next]") || !isShown("#data")) return requestAnimationFrame(attempt);
    document.querySelector("[name=next]").click();
    drawn();
  };
  const drawn = () => requestAnimationFrame(
    isShown("#conventions.current") ? () => setTimeout(() => resolve(performance.now())) : drawn,
  );
  requestAnimationFrame(attempt);
});
"""


def until_usable(browser: Any, path: Path) -> Timer:
    """Time by the page's clock, from asking for the file until Next has shown the second step."""

    def seconds() -> float:
        with browser.new_context(offline=True) as context:
            context.add_init_script(_FIRST_USE)
            page = context.new_page()
            page.goto(path.as_uri())
            return page.evaluate("window.usable") / 1000

    return seconds
