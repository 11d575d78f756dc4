"""What is folded beneath a figure: its maths, the chapter's numbers, and export."""

from functools import cache
from typing import TYPE_CHECKING, Any

import streamlit as st

from . import shell
from .exports import panel

if TYPE_CHECKING:
    from .view import View


@cache
def _maths(page: str, name: str) -> str:
    """A page's maths is one Markdown file, with a heading for each of its experiments."""
    sections = (shell.FOLDER / "maths" / f"{page}.md").read_text(encoding="utf-8").split("## ")
    return next(section.removeprefix(name) for section in sections if section.startswith(f"{name}\n"))


def notes(view: "View[Any, Any]", result: Any) -> None:
    """The folded parts. Each is drawn only while it is open, which keeps a moved slider quick."""
    name = view.experiment.name

    def folded(label: str, icon: str) -> Any:
        return st.expander(label, icon=f":material/{icon}:", key=f"{name}.{icon}", on_change="rerun")

    with folded("The maths", "function") as section:
        if section.open:
            st.markdown(_maths(st.session_state["place"][0], name))
    if view.chapter:
        with folded("The chapter beside this run", "menu_book") as section:
            if section.open:
                st.markdown("This appears when the run has finished." if result is None else view.chapter(result))
    with folded("Export", "download") as section:
        if section.open:
            if result is None:
                st.markdown("This appears when the run has finished.")
            else:
                panel.show(view, result)
