from core.theory.optimizers import OPTIMIZERS_RACE
from core.theory.rates import RATES_SWEEP
from pages.ui import chapter
from pages.ui.figures.optimizers import RaceControls, race, rates
from pages.ui.view import View, Views, show

VIEWS: Views = [
    View(
        OPTIMIZERS_RACE,
        race,
        controls=RaceControls,
        tab="The race",
        opens_on="last",
        lead=(
            "ADS, the book's optimiser, starts at SGD's rate and speeds up as the model grows sure. "
            "After the race comes a control: plain SGD at ADS's average rate."
        ),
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
