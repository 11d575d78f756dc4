"""Checks that a page serves a visitor with no mouse, poor sight or a phone."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def is_accessible(page):
    """No serious axe-core finding in the page's body."""
    expect(page.locator("[data-stale=true]")).to_have_count(0)
    page.wait_for_function("document.getAnimations().every((each) => each.playState !== 'running')")
    found = Axe().run(page, context="[data-testid=stMainBlockContainer]").response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], node["html"][:200]) for each in serious for node in each["nodes"]] == []


def tab_to(target, key="Tab"):
    """Press Tab until the target has the focus, and return the keyboard."""
    element, keyboard = target.element_handle(), target.page.keyboard
    for _ in range(120):
        if element.evaluate("element => element.matches(':focus')"):
            return keyboard
        keyboard.press(key)
    raise AssertionError(f"Tab never reaches {target}")


def fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 720})
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollWidth <= 390")
