from core.memory.attention import ATTENTION
from core.memory.branches import FIXED_POINTS
from core.memory.capacity import CAPACITY
from core.memory.classical import CLASSICAL
from core.memory.hopfield import HOPFIELD
from core.memory.landscape import LANDSCAPE
from pages.ui import chapter
from pages.ui.figures import hopfield_tabs as tabs
from pages.ui.figures.hopfield import HopfieldControls, classical, retrieval
from pages.ui.view import View, Views, show

VIEWS: Views = [
    View(
        HOPFIELD,
        retrieval,
        controls=HopfieldControls,
        tab="Retrieval",
        lead="Each step compares the state with every memory, takes a softmax, and mixes the memories by it.",
        main=["letters", "noise", "mask", "beta", "clock"],
        verdict=lambda run, params: run.sweep_verdict if params.clock == "beta" else run.verdict,
        chapter=chapter.hopfield,
    ),
    View(
        CLASSICAL,
        classical,
        controls=HopfieldControls,
        tab="Classical network",
        lead=(
            "The classical network adds all its memories into one weight matrix, so memories that look alike interfere."
        ),
        main=["letters", "noise", "mask"],
        hidden=["clock"],
    ),
    View(
        CAPACITY,
        tabs.capacity,
        tab="Capacity",
        lead="Store more and more random patterns, start at one of them, and see whether the network stays there.",
        main=["neurons", "noise", "beta"],
    ),
    View(
        LANDSCAPE,
        tabs.landscape,
        tab="Landscape",
        lead="In two dimensions you can see the whole energy. Each colour is the basin that drains into one well.",
        main=["beta", "steps"],
    ),
    View(
        FIXED_POINTS,
        tabs.branches,
        tab="Fixed points",
        lead=(
            "The chapter says that every path ends at one point. "
            "That is so for small β; then further attractors appear."
        ),
        main=["beta", "patterns"],
    ),
    View(
        ATTENTION,
        tabs.attention,
        tab="Attention",
        lead="One retrieval step and torch's own attention function get the same queries and the same memories.",
        main=["values", "beta", "memories", "dimension"],
    ),
]

if __name__ == "__main__":
    show(*VIEWS)
