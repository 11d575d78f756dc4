"""Print the measurements as a Markdown table."""

import sys

from . import browser, engine

PARTS = {
    "playback": browser.playback,
    "sliders": browser.sliders,
    "training": browser.training,
    "cold-start": browser.cold_start,
    "recurrence": engine.recurrence,
    "race": engine.race,
    "prefixes": engine.prefixes,
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"Unknown: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
print("| What | Measured | Baseline |\n|---|---|---|")
for name in sys.argv[1:] or PARTS:
    for row in PARTS[name]():
        print(f"| {' | '.join(row)} |", flush=True)
