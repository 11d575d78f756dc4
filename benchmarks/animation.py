"""Make the README's animation from the real app: `python -m benchmarks.animation`."""

import io

from PIL import Image

from .harness import ROOT, chromium, new_page, serve, settle

if __name__ == "__main__":
    with chromium() as browser, serve() as server:
        page, frames = new_page(browser, reduced_motion="reduce"), []
        page.goto(f"{server.url}/window")
        settle(page)
        page.wait_for_timeout(1500)
        scrubber = page.get_by_role("slider", name="Frame")
        for frame in range(int(scrubber.get_attribute("max") or 0) + 1):
            scrubber.fill(str(frame))
            scrubber.blur()
            page.wait_for_selector(f'.player[data-frame="{frame}"]')
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    # The result comes first, for viewers that show only one frame.
    durations = [2500] + [200] * (len(frames) - 1)
    frames[-1].save(ROOT / "docs" / "window.gif", save_all=True, append_images=frames[:-1], duration=durations, loop=0)
