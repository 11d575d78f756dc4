from core.memory.hopfield import HOPFIELD
from pages.ui import chapter
from pages.ui.figures.hopfield import HopfieldControls, retrieval
from pages.ui.view import View, show

show(
    View(
        HOPFIELD,
        retrieval,
        declaration=HopfieldControls,
        lead="Each step compares the state with every memory, takes a softmax, and mixes the memories by it.",
        main=["letters", "noise", "mask", "beta", "clock"],
        verdict=lambda run, params: run.sweep_verdict if params.clock == "beta" else run.verdict,
        chapter=chapter.hopfield,
    )
)
