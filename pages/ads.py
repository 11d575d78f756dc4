from core.theory.ads import ADS
from pages.ui import chapter
from pages.ui.figures.ads import race
from pages.ui.figures.contraction import step_marks
from pages.ui.view import View, show

show(
    View(
        ADS,
        race,
        lead="ADS takes small steps while the belief is unsure. It changes how the belief travels, and not where to.",
        main=["eta", "steps", "classes", "logarithms"],
        marks=step_marks,
        chapter=chapter.ads,
    )
)
