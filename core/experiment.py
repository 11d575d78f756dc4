"""How an experiment is declared. Pages, links, the command line and cache keys all read this declaration."""

import inspect
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from .limits import RUN_LOCALLY, Profile
from .options import Number, Option, as_text

if TYPE_CHECKING:
    import pandas as pd


class OptionError(ValueError):
    """A setting that cannot be run. `problem` completes a sentence that starts with the option's name."""

    def __init__(self, option: str, problem: str) -> None:
        super().__init__(f"{option} {problem}")
        self.option, self.problem = option, problem


class Params(BaseModel):
    """An experiment's settings. Each field is annotated with an `Option`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        return {
            name: next(item for item in info.metadata if isinstance(item, Option))
            for name, info in cls.model_fields.items()
        }

    @classmethod
    def parse(cls, settings: Mapping[str, Any], profile: Profile = Profile.LOCAL) -> Self:
        """Validate settings, given as values or as text. Raises `OptionError` for the first bad one."""
        try:
            params = cls.model_validate(dict(settings))
        except ValidationError as errors:
            name = str(errors.errors()[0]["loc"][0])
            if name not in cls.options():
                raise OptionError(name, f"is not an option; the options are {', '.join(cls.options())}") from None
            given = as_text(settings.get(name))
            shown = given if len(given) <= 40 else given[:40] + "…"
            raise OptionError(name, f"accepts {cls.options()[name].accepts}; got {shown!r}") from None
        params.check(profile)
        return params

    def key(self, declaration: "type[Params]") -> tuple[Any, ...]:
        """The values of the options that another declaration shares with this one."""
        return declaration.__name__, *(getattr(self, name) for name in declaration.options())

    def unused(self) -> set[str]:
        """The options that have no effect at these settings, which a page hides."""
        return set()

    def check(self, profile: Profile) -> None:
        """Raise `OptionError` past the profile's limits. Subclasses add the rules that span options."""
        for name, option in self.options().items():
            ceiling = option.shared_high if isinstance(option, Number) else None
            if profile is Profile.SHARED and ceiling is not None and getattr(self, name) > ceiling:
                raise OptionError(name, f"is limited to {ceiling:g} on a shared server. {RUN_LOCALLY}")


Columns = Mapping[str, Any]  # a column's name -> its values, or one value for every row


class Result(ABC):
    """What a run found. Subclasses keep the arrays that a figure draws, and derive the rest."""

    @property
    @abstractmethod
    def verdict(self) -> str:
        """What happened, in plain text made from the numbers."""

    @property
    def summary(self) -> dict[str, Any]:
        return {}

    @abstractmethod
    def blocks(self) -> Mapping[str, list[Columns]]:
        """Each table, as blocks of rows."""

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd  # a third of a second that drawing a page does not need

        def frame(block: Columns) -> pd.DataFrame:
            one_row = not any(pd.api.types.is_list_like(values) for values in block.values())
            return pd.DataFrame(dict(block), index=[0] if one_row else None)

        return {
            name: pd.concat(map(frame, blocks), ignore_index=True).infer_objects()
            for name, blocks in self.blocks().items()
        }


P = TypeVar("P", bound=Params)
R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Progress(Generic[R]):
    done: float  # from 0 to 1
    result: R | None = None  # what is known so far; while models train for it, their training's result


@dataclass(frozen=True)
class Preset:
    label: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Experiment(Generic[P, R]):
    name: str
    question: str
    params: type[P]
    compute: Callable[[P], R] | Callable[[P], Iterator[Progress[R]]]  # a generator where the work takes seconds
    presets: Mapping[str, Preset]

    @property
    def is_slow(self) -> bool:
        return inspect.isgeneratorfunction(self.compute)

    def stream(self, params: P, profile: Profile = Profile.LOCAL) -> Iterator[Progress[R]]:
        """Run in short slices. To pause or cancel, stop iterating."""
        params.check(profile)
        outcome = self.compute(params)
        if isinstance(outcome, Iterator):
            yield from outcome
        else:
            yield Progress(1.0, outcome)

    def finish(self, params: P, profile: Profile = Profile.LOCAL) -> R:
        result = deque(self.stream(params, profile), maxlen=1)[0].result
        assert result is not None
        return result

    def settings(self, preset: str | None = None) -> Mapping[str, Any]:
        """The settings of a preset, named by its key or its label."""
        if preset is None:
            return {}
        for key, known in self.presets.items():
            if preset.casefold() in (key, known.label.casefold()):
                return known.settings
        raise OptionError("preset", f"accepts one of {', '.join(self.presets)}; got {preset!r}")

    def run(self, preset: str | None = None, **settings: Any) -> R:
        return self.finish(self.params.parse({**self.settings(preset), **settings}))
