"""A real server and a real browser on loopback, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
PLAYER_STATE = """(([...document.querySelectorAll("[class*='-player'] *")].find((each) => each.shadowRoot)
    ?.shadowRoot ?? document).querySelector('.player')?.dataset ?? {})"""
NO_BROWSER = "no Chromium found: install it (on Debian, apt-get install chromium) or set YONGLIN_BROWSER to its path"


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


def streamlit(script: Path = ROOT / "app.py") -> list[str]:
    options = ["--server.address", "127.0.0.1", "--server.headless", "true", "--browser.gatherUsageStats", "false"]
    return [sys.executable, "-m", "streamlit", "run", str(script), *options, "--server.port"]


@contextmanager
def serve(command: Sequence[str] = (), **popen: Any) -> Iterator[Server]:
    """Run a command that takes a port as its last argument, and stop it afterwards."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen([*(command or streamlit()), str(port)], stdout=subprocess.DEVNULL, **popen)
    try:
        deadline = time.monotonic() + 60
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("the server did not start")
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def chromium_path() -> str | None:
    found = map(shutil.which, (os.environ.get("YONGLIN_BROWSER", "chromium"), "chromium-browser", "google-chrome"))
    return next(filter(None, found), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    if chromium_path() is None:
        raise RuntimeError(NO_BROWSER)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=quiet)


def new_page(browser: Browser, width: int = 1280, **context: Any) -> Page:
    page = browser.new_context(viewport={"width": width, "height": 720}, **context).new_page()
    page.set_default_timeout(60_000)
    return page


def first_slider(page: Page) -> Locator:
    return page.locator("[data-testid=stSlider]:visible").first


def drag(page: Page, slider: Locator, pixels: float) -> None:
    """Move a slider's thumb sideways and let go."""
    thumb = slider.get_by_test_id("stSliderThumbValue").locator("..")
    thumb.scroll_into_view_if_needed()
    box = thumb.bounding_box()
    assert box is not None
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=2)
    page.mouse.up()


def settle(page: Page, but: str = "") -> None:
    """Wait for a finished figure, other than a version given. Waiting for a selector can overshoot by half a second."""
    test = f"(but) => (({{ live, version }}) => live === 'false' && version !== but)({PLAYER_STATE})"
    page.wait_for_function(test, arg=but, polling=20)


@contextmanager
def redrawn(page: Page) -> Iterator[None]:
    """Wait afterwards until the player has drawn new, finished data."""
    before = page.locator(".player").evaluate("player => player.dataset.version")
    yield
    settle(page, but=before)
