"""Every page and tab through the browser, and every experiment through the command line, at two sizes."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Page

from core.limits import PROFILE_VARIABLE, Profile
from core.options import Number
from core.report import flag
from pages.ui.shell import PAGES, views_of
from pages.ui.view import View

from .browser import AWAIT_REPAINT, PLAYER, Row, open_player, slider_latency
from .harness import chromium, first_slider, new_page, redrawn, serve

SIZES = ("neurons", "items", "memories", "starts", "steps")  # the first that an experiment has is its size


def command(*words: str) -> float:
    started = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("yonglin"), *words], check=True, capture_output=True)
    return time.perf_counter() - started


def _larger(view: View[Any, Any]) -> dict[str, str]:
    options = view.experiment.params.options()
    for name in SIZES:
        if isinstance(option := options.get(name), Number):
            return {name: f"{min(10 * getattr(view.experiment.params(), name), option.high):.0f}"}
    return {}


def _in_browser(page: Page, url: str, trains: bool) -> str:
    page.set_default_timeout(300_000)
    started = time.perf_counter()
    open_player(page, url)
    opened = f"opens in {time.perf_counter() - started:.1f} s"
    page.wait_for_timeout(700)  # the widgets load after the figure
    if trains and (reseed := page.get_by_role("button", name="New seed")).count():
        page.evaluate(AWAIT_REPAINT, PLAYER)
        with redrawn(page):
            reseed.click()
            started = time.perf_counter()
            first = page.evaluate("window.repainted") / 1000
        return f"first frame {first:.2f} s, done {time.perf_counter() - started:.1f} s"
    return f"slider {slider_latency(page, PLAYER, 3):.0f} ms" if first_slider(page).count() and not trains else opened


def every_view() -> Iterator[Row]:
    yield "yonglin --help", f"{command('--help'):.2f} s", ""
    with chromium() as browser, serve(env={**os.environ, PROFILE_VARIABLE: Profile.LOCAL}) as server:
        for name, view in ((each, view) for each in PAGES for view in views_of(each)):
            experiment, larger = view.experiment, _larger(view)
            for size in [{}, larger] if larger and not experiment.is_slow else [{}]:
                address = f"{server.url}/{name.removeprefix('home')}?{urlencode({'view': experiment.name, **size})}"
                page = new_page(browser, reduced_motion="reduce")
                seen = _in_browser(page, address, experiment.is_slow)
                page.close()
                words = [word for key, value in size.items() for word in (flag(key), value)]
                typed = command("run", experiment.name, "--json", *words, *["--source", "recorded"] * (name == "llm"))
                yield " ".join([experiment.name, *words]), f"{seen}; command {typed:.1f} s", ""


def long_runs() -> Iterator[Row]:
    """Slow experiments at the larger size, two at a time. Each uses one core, and a page adds only its polling."""
    views = {
        view.experiment.compute: view for name in PAGES for view in views_of(name)[::-1] if view.experiment.is_slow
    }
    lines = [
        [view.experiment.name, flag(key), value] for view in views.values() for key, value in _larger(view).items()
    ]
    with ThreadPoolExecutor(2) as pool:
        for words, seconds in zip(lines, pool.map(lambda words: command("run", *words, "--json"), lines), strict=True):
            yield " ".join(words), f"command {seconds:.0f} s", ""
