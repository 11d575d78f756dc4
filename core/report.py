"""Experiments and their results as JSON, as files and as terminal text."""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_json

from .experiment import Columns, Experiment, Params, Result
from .options import Choice, Number, as_text


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def strict_json(value: Any) -> str:
    """JSON with null for what is undefined or infinite."""
    return to_json(value, inf_nan_mode="null", fallback=lambda array: array.tolist()).decode()


def describe(experiment: Experiment[Any, Any]) -> dict[str, Any]:
    defaults = experiment.params()
    options = {}
    for name, option in experiment.params.options().items():
        entry = {"flag": flag(name), "help": option.help, "accepts": option.accepts, "default": getattr(defaults, name)}
        if isinstance(option, Number):
            entry |= {"min": option.low, "max": option.high, "shared_max": option.shared_high or option.high}
        if isinstance(option, Choice):
            entry["choices"] = list(option.labels)
        options[name] = entry
    presets = {key: {"label": preset.label, "settings": preset.settings} for key, preset in experiment.presets.items()}
    return {"name": experiment.name, "question": experiment.question, "options": options, "presets": presets}


def listing(experiment: Experiment[Any, Any]) -> str:
    lines = [f"{experiment.name}: {experiment.question}"]
    for option in describe(experiment)["options"].values():
        default = textwrap.shorten(as_text(option["default"]).replace(",", ", "), 50, placeholder=" …") or "none"
        lines.append(f"  {option['flag']:<14} {option['accepts']} (default {default})")
    return "\n".join([*lines, f"  {'--preset':<14} {', '.join(experiment.presets)}"])


def rows(blocks: list[Columns]) -> list[dict[str, Any]]:
    """A table as plain rows. This skips pandas, whose import would be a third of a quick run's time."""
    found = []
    for block in blocks:
        columns = np.broadcast_arrays(*(np.atleast_1d(values) for values in block.values()))
        found += [dict(zip(block, row, strict=True)) for row in zip(*(c.tolist() for c in columns), strict=True)]
    return found


def document(name: str, params: Params, result: Result) -> dict[str, Any]:
    tables = {title: rows(blocks) for title, blocks in result.blocks().items()}
    return {"experiment": name, "params": dict(params), "summary": result.summary, "tables": tables}


def as_json(name: str, params: Params, result: Result) -> str:
    return strict_json(document(name, params, result))


def as_lines(result: Result) -> str:
    """The verdict, the summary, and the first and last rows of each table."""
    lines = [textwrap.fill(result.verdict, 100), ""]
    for name, value in result.summary.items():
        if isinstance(value, np.ndarray):
            value = np.array2string(value, precision=4, threshold=12, suppress_small=True)
        lines.append(f"{name}: {value:.6g}" if isinstance(value, float) else f"{name}: {value}")
    for title, table in result.tables.items():
        lines += [
            "",
            f"{title} ({len(table)} rows)",
            table.to_string(index=False, max_rows=8, float_format="{:.4g}".format),
        ]
    return "\n".join(lines)


def save(folder: Path, name: str, params: Params, result: Result) -> None:
    """Write result.json, which holds everything, and one CSV file for each table."""
    (folder / "result.json").write_text(as_json(name, params, result), encoding="utf-8")
    for title, table in result.tables.items():
        table.to_csv(folder / f"{title}.csv", index=False)
