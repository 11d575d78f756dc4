from core.theory.optimizers import OPTIMIZERS_RACE
from core.theory.rates import RATES_SWEEP
from pages.ui import chapter
from pages.ui.figures.optimizers import race, rates
from pages.ui.view import View, Views, show

VIEWS: Views = [
    View(
        OPTIMIZERS_RACE,
        race,
        tab="The race",
        lead="Three optimisers train the chapter's model. Then a control follows: plain SGD at the rate that ADS used on average.",
        main=["task", "rate", "seeds", "steps"],
        chapter=chapter.optimizers,
    ),
    View(
        RATES_SWEEP,
        rates,
        tab="Each at its best rate",
        lead="One shared rate favours whichever optimiser it suits. Here each tries nine.",
        main=["task", "seeds", "steps"],
    ),
]

if __name__ == "__main__":
    show(*VIEWS)
