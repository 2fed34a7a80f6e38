"""Reading the stepping page."""

PHONE = {"width": 375, "height": 700}


def shown_steps(page):
    return page.locator(".step:visible").evaluate_all("steps => steps.map((step) => step.id)")


def visible_texts(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def open_step(page, name):
    """As a link to it does."""
    page.evaluate("(name) => { location.hash = name; }", name)
    page.wait_for_selector(f"[id='{name}'].current")
