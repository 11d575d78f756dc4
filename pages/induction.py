from core.reasoning.induction import INDUCTION
from pages.ui.figures.induction import formation
from pages.ui.view import View, Views, show

VIEWS: Views = [
    View(
        INDUCTION,
        formation,
        lead="To continue a repeat, one head has to note what came before each token, and a second has to look that up.",
        main=["sequence", "layers", "off", "data", "steps"],
    ),
]

if __name__ == "__main__":
    show(*VIEWS)
