"""Every experiment by name. Modules load on demand, so that one experiment does not pay for the rest."""

from importlib import import_module
from typing import Any

from .experiment import Experiment, OptionError

MODULES = {
    "home": "home",
    "hopfield": "memory.hopfield",
    "classical": "memory.classical",
    "capacity": "memory.capacity",
    "landscape": "memory.landscape",
    "fixed-points": "memory.branches",
    "attention": "memory.attention",
    "lake": "memory.lake",
    "dilution": "memory.dilution",
    "window": "reasoning.window",
    "prior-sweep": "reasoning.prior_sweep",
    "recorded-64": "reasoning.recorded",
    "intervene": "reasoning.intervene",
    "effects": "reasoning.intervene",
    "perturb": "reasoning.perturb",
    "scratchpad": "reasoning.scratchpad",
    "game": "reasoning.scratchpad",
    "sampling": "reasoning.scratchpad",
    "layers": "reasoning.layers",
    "two-dynamics": "reasoning.layers",
    "induction": "reasoning.induction",
    "contraction": "theory.contraction",
    "cobweb": "theory.cobweb",
    "pair": "theory.pair",
    "stability": "theory.stability",
    "projection": "theory.projection",
    "ads": "theory.ads",
    "starts": "theory.starts",
    "optimizers": "theory.optimizers",
    "rates": "theory.rates",
    "escape": "theory.escape",
    "ways-out": "theory.ways_out",
    "forgetting": "theory.forgetting",
    "traces": "evidence.traces",
    "llm": "evidence.llm_story",
    "llm-reasoning": "evidence.llm_reasoning",
    "llm-layers": "evidence.llm_layers",
    "claims": "evidence.claims",
}


def experiment(name: str) -> Experiment[Any, Any]:
    if name not in MODULES:
        raise OptionError("experiment", f"accepts one of {', '.join(MODULES)}; got {name!r}")
    declared = vars(import_module(f".{MODULES[name]}", __package__)).values()
    return next(found for found in declared if isinstance(found, Experiment) and found.name == name)
