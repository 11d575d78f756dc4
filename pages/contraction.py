from core.theory.contraction import CONTRACTION
from pages.ui import chapter
from pages.ui.figures.contraction import ContractionControls, descent, step_marks
from pages.ui.view import View, show

show(
    View(
        CONTRACTION,
        descent,
        declaration=ContractionControls,
        lead="If each reasoning step goes downhill in a bowl whose lowest point is the prior, the belief ends there.",
        main=["energy", "operator", "eta", "lipschitz", "gamma", "click"],
        marks=step_marks,
        chapter=chapter.contraction,
    )
)
