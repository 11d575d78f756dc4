import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import SETTLED, drag, first_slider, redrawn, serve
from pages.ui.shell import PAGES

expect.set_options(timeout=30_000)
PATHS = ["" if name == "home" else name for name in PAGES]
PIXELS = "player => [...player.querySelectorAll('canvas')].map((canvas) => canvas.toDataURL()).join()"


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"(^| ){name}$"))


def verdict(page):
    return page.locator(".st-key-verdict")


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("path", PATHS)
def test_every_page_plays_scrubs_and_answers_a_slider(visit, server, path, theme):
    page = visit(f"{server.url}/{path}", color_scheme=theme)
    player = page.locator(".player")
    for part in (button(page, "Play"), verdict(page), first_slider(page)):
        expect(part).to_be_in_viewport(ratio=0.99)
    end = player.evaluate(PIXELS)

    page.get_by_role("slider", name="Frame").fill("0")
    expect(player).to_have_attribute("data-frame", "0")
    assert player.evaluate(PIXELS) != end
    player.press("ArrowRight")
    expect(player).to_have_attribute("data-frame", "1")
    button(page, "Play").click()
    expect(button(page, "Pause")).to_be_visible()
    expect(player).not_to_have_attribute("data-frame", "1")
    player.press("End")
    expect(button(page, "Play")).to_be_visible()

    before = player.evaluate(PIXELS)
    with redrawn(page):
        drag(page, first_slider(page), 30)
    assert player.evaluate(PIXELS) != before
    assert "?" in page.url
    expect(page.locator(".error, [data-testid=stException]").filter(has_text=re.compile("."))).to_have_count(0)


def test_a_deep_link_works_as_the_first_request(visit):
    with serve() as fresh:
        page = visit(f"{fresh.url}/contraction?eta=0.2&steps=oops", reduced_motion="no-preference")
        expect(page.get_by_text("steps accepts a whole number")).to_be_visible()
        expect(page.get_by_text("Theory")).to_be_visible()
        expect(page).to_have_url(f"{fresh.url}/contraction?eta=0.2")
        expect(page.locator(".player")).to_have_attribute("data-frame", "60")  # it played by itself
        page.close()


def test_clicks_on_figures_go_into_the_link(visit, server):
    page = visit(f"{server.url}/contraction?click=anchor")
    with redrawn(page):
        page.locator(".pick .body").click()
    anchor = [float(part) for part in re.search("anchor=([^&]+)", page.url)[1].split("%2C")]
    assert anchor == pytest.approx([0.25, 0.25, 0.5], abs=0.02)
    expect(verdict(visit(page.url))).to_have_text(verdict(page).inner_text())

    page = visit(f"{server.url}/hopfield")
    for flips in ("flips=0", "flips="):
        with redrawn(page):
            page.locator(".pick canvas").first.click(position={"x": 3, "y": 3})
        expect(page).to_have_url(f"{server.url}/hopfield?{flips}")


def test_back_restores_the_settings_before(visit, server):
    page = visit(f"{server.url}/?prior=0.4")
    with redrawn(page):
        drag(page, first_slider(page), 60)
    expect(verdict(page)).not_to_contain_text("from 0.40")
    page.go_back()
    expect(verdict(page)).to_contain_text("from 0.40")


def test_settings_survive_a_visit_to_another_page(visit, server):
    page = visit(f"{server.url}/ads?steps=33")
    page.get_by_role("link", name="Yonglin Explorer").click()
    expect(page).to_have_url(f"{server.url}/")
    page.get_by_test_id("stPageLink").get_by_text("Adaptive steps").click()
    expect(page).to_have_url(f"{server.url}/ads?steps=33")


def test_training_is_live_and_can_be_cancelled_and_carried_on(visit, server):
    page = visit(f"{server.url}/window?seed=4321&steps=1000", settled=False)
    player = page.locator(".player")
    expect(player).to_have_attribute("data-live", "true")
    expect(player).not_to_have_attribute("data-frame", "0")
    button(page, "Cancel").click()
    expect(verdict(page)).to_contain_text("Cancelled at")
    page.wait_for_selector(SETTLED)
    assert int(player.get_attribute("data-frame")) < 20
    button(page, "Replay").click()
    expect(verdict(page)).to_contain_text("The GRU holds the truth", timeout=90_000)


def test_a_tooltip_names_the_curve_under_the_pointer(visit, server):
    page = visit(f"{server.url}/ads")
    box = page.locator(".body").nth(3).bounding_box()
    page.mouse.move(box["x"] + box["width"] - 14, box["y"] + 12)
    expect(page.locator(".tip")).to_contain_text("Truth A*")
