"""How an experiment is declared. Pages, links, the command line and cache keys all read this declaration."""

import inspect
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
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

    def __reduce__(self) -> tuple[Any, ...]:  # so that a sweep's worker can raise it in the parent
        return OptionError, (self.option, self.problem)


class FileError(OptionError):
    """A file that cannot be read for certain."""

    def __init__(self, problem: str) -> None:
        super().__init__("file", problem)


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

    def narrowed(self, declaration: "type[P]") -> "P":
        """These settings, less any that a subclass has added to a declaration."""
        return cast(P, declaration.model_construct(**{name: getattr(self, name) for name in declaration.options()}))

    def unused(self) -> set[str]:
        """The options that have no effect at these settings, which a page hides."""
        return set()

    def suggestions(self, name: str) -> list[str] | None:
        """The values that a page should offer for a text option, if there is such a list."""
        return None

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

    def reading(self) -> list[str]:
        """Lines for a terminal, where the result is better read than skimmed as tables."""
        return []

    def attachments(self) -> Mapping[str, Callable[[], str]]:
        """Files to export beside the tables, by name. They are large, so each is made on demand."""
        return {}

    def columns(self, table: str) -> dict[str, NDArray[Any]]:
        """One table, as an array for each column."""
        blocks = self.blocks()[table]
        filled = [np.broadcast_arrays(*map(np.atleast_1d, block.values())) for block in blocks]
        return {name: np.concatenate(parts) for name, parts in zip(blocks[0], zip(*filled, strict=True), strict=True)}

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd  # a third of a second that pages and JSON do not need

        return {name: pd.DataFrame(self.columns(name)).infer_objects() for name in self.blocks()}


class Tabled(Result):
    """A result that is nothing but its tables, as one read from a recording is."""

    def __init__(self, verdict: str, summary: dict[str, Any], blocks: Mapping[str, list[Columns]]) -> None:
        self._verdict, self._summary, self._blocks = verdict, summary, blocks

    @property
    def verdict(self) -> str:
        return self._verdict

    @property
    def summary(self) -> dict[str, Any]:
        return self._summary

    def blocks(self) -> Mapping[str, list[Columns]]:
        return self._blocks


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
