"""Words on a page."""

import re
from collections.abc import Iterable, Sequence


def plain(text: str) -> str:
    """Text that Markdown will show as it is: no formatting, links, emoji or maths."""
    escaped = re.sub(r"([\\`*_{}\[\]<>#|~$&!])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(:(?=\S)|@|www(?=\.))", "\\1\u2060", escaped, flags=re.IGNORECASE)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table of plain text, which unlike st.table does not need pandas loaded."""
    lines = [[plain(number(cell)) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def number(value: object) -> str:
    if value is None or value != value:
        return "none"
    return f"{value:.3g}".replace("inf", "∞") if isinstance(value, float) else str(value)
