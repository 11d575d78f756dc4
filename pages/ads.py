from core.theory.ads import ADS
from core.theory.starts import STARTS
from pages.ui import chapter
from pages.ui.figures.ads import AdsControls, many_starts, race
from pages.ui.figures.contraction import step_marks
from pages.ui.view import View, Views, show

VIEWS: Views = [
    View(
        ADS,
        race,
        tab="One race",
        lead=(
            "ADS, the book's adaptive rule, takes small steps while the belief is unsure. "
            "That changes the journey, but not the anchor that it heads for."
        ),
        controls=AdsControls,
        main=["eta", "steps", "classes", "rivals"],
        verdict=lambda run, params: run.story(params.shown),
        marks=step_marks,
        chapter=chapter.ads,
    ),
    View(
        STARTS,
        many_starts,
        tab="Many starts",
        lead="The same race on many random anchors and starts. Any one of them could flatter any schedule.",
        main=["eta", "starts", "steps", "classes"],
    ),
]

if __name__ == "__main__":
    show(*VIEWS)
