"""Every experiment by name. Modules load on demand, so that one experiment does not pay for the rest."""

from importlib import import_module
from typing import Any

from .experiment import Experiment, OptionError

MODULES = {
    "home": "home",
    "hopfield": "memory.hopfield",
    "window": "reasoning.window",
    "contraction": "theory.contraction",
    "ads": "theory.ads",
}


def experiment(name: str) -> Experiment[Any, Any]:
    if name not in MODULES:
        raise OptionError("experiment", f"accepts one of {', '.join(MODULES)}; got {name!r}")
    found: Experiment[Any, Any] = getattr(
        import_module(f".{MODULES[name]}", __package__), name.upper().replace("-", "_")
    )
    return found
