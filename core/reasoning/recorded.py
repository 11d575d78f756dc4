"""The chapter's 64-hop experiment, from the recording that ships with the project."""

from dataclasses import dataclass
from typing import Any

from .. import recordings
from ..experiment import Columns, Experiment, Params, Result


class RecordedParams(Params):
    """A recording has no settings."""


@dataclass(frozen=True)
class RecordedRun(Result):
    recording: dict[str, Any]

    @property
    def verdict(self) -> str:
        return "Recorded run. " + " ".join(run["verdict"] for run in self.recording["runs"].values())

    @property
    def summary(self) -> dict[str, Any]:
        return {"recorded": True} | {key: self.recording[key] for key in ("command", "seconds")}

    def blocks(self) -> dict[str, list[Columns]]:
        return {title: rows for run in self.recording["runs"].values() for title, rows in run["tables"].items()}


RECORDED_64 = Experiment(
    "recorded-64",
    "What does the chapter's 64-hop experiment give?",
    RecordedParams,
    lambda params: RecordedRun(recordings.load("chapter-64")),
    {},
)
