from core.reasoning.layers import LAYERS, TWO_DYNAMICS
from pages.ui.figures.layers import LayersControls, passage, two_dynamics
from pages.ui.view import View, Views, show

VIEWS: Views = [
    View(
        LAYERS,
        passage,
        controls=LayersControls,
        tab="The forward pass",
        lead=(
            "Three cups are swapped: where is the ball? The dot is the model's belief after each half-layer. "
            "The nearer a corner, the surer it is."
        ),
        main=["model", "eta", "hop", "layers", "game"],
        verdict=lambda run, params: run.story(params.model),
    ),
    View(
        TWO_DYNAMICS,
        two_dynamics,
        controls=LayersControls,
        tab="Two dynamics",
        lead=(
            "Training changes the weights, and so the path. A forward pass changes no weight: it only follows the path."
        ),
        main=["hop", "layers", "game", "steps"],
        hidden=["model", "eta"],
        verdict=lambda run, params: run.training_verdict,
    ),
]

if __name__ == "__main__":
    show(*VIEWS)
