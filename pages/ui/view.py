"""The anatomy that every page shares: question, presets, controls, figure, verdict, and notes folded beneath."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic

import streamlit as st
from streamlit.errors import StreamlitAPIException

from core.experiment import Experiment, OptionError, P, R
from core.limits import Profile

from . import controls, player, shell, state, training
from .drawing.plot import Figure
from .jobs import SCHEDULER
from .notes import notes, show_the_result
from .state import Settings
from .text import plain

FIGURE = "figure"  # the fragment's key


@dataclass(frozen=True)
class View(Generic[P, R]):
    experiment: Experiment[P, R]
    figure: Callable[[R, Any], Figure]  # from the result and the settings
    _: KW_ONLY
    lead: str | Callable[[Any], str]  # one plain sentence
    main: Sequence[str]  # the controls on show; the rest are folded away
    tab: str = ""
    scope: str = ""  # the stage keeps its settings apart from the page's
    declaration: type[P] | None = None  # the experiment's settings, plus some that change only the figure
    verdict: Callable[[R, Any], str] = lambda result, params: result.verdict
    marks: Callable[[P], Mapping[str, Mapping[str, float | None]]] = lambda params: {}  # option -> label -> value
    hidden: Sequence[str] = ()  # options that mean nothing in this view
    meanwhile: Callable[[Any], Figure] | None = None  # shown while the models that this view needs are training
    details: Callable[[R], object] | str | None = None  # drawn under the verdict; text is Markdown
    chapter: Callable[[R], str] | None = None  # Markdown: the chapter's numbers beside this run's

    @property
    def settings(self) -> Settings[P]:
        return Settings.of(self.declaration or self.experiment.params, self.scope)

    @property
    def params(self) -> P:
        """The settings that the engine sees, which are also the key of its cached runs."""
        return self.settings.params.narrowed(self.experiment.params)


Views = Sequence[View[Any, Any]]


def show(*views: View[Any, Any]) -> None:
    """Draw a page. With several views, each is a tab that is computed only while it is open."""
    shell.ensure()
    view = open_view(views)
    with st.container(gap="xxsmall", key="heading"):
        st.title(view.experiment.question, anchor=False)
        st.markdown(view.lead if isinstance(view.lead, str) else view.lead(view.settings.params))
    if len(views) == 1:
        _body(view)
    else:
        with st.container(key="tabbed"):
            tabs = st.tabs([each.tab for each in views], key=_tab_key(views), on_change=state.touch)
        with tabs[views.index(view)]:
            _body(view)


def _tab_key(views: Views) -> str:
    return f"{views[0].experiment.name}.tab"


def open_view(views: Views) -> View[Any, Any]:
    """Bring the URL and the session into step, and return the view that they name."""
    page, tab_key = views[0].experiment.name, _tab_key(views)
    link = state.incoming_link(page)
    if link is None:
        view = next((view for view in views if view.tab == st.session_state.get(tab_key)), views[0])
    else:
        named = {view.experiment.name: view for view in views}
        view = named[link.pop("view")] if link.get("view") in named else views[0]
        view.settings.load_link(link, view.experiment)
        st.session_state[tab_key] = view.tab
    state.settle(page, {} if view is views[0] else {"view": view.experiment.name})
    state.write_link(view.settings.link)
    return view


def _body(view: View[Any, Any]) -> None:
    with st.container(horizontal=True, wrap=False, gap="medium", key="body"):
        left = st.container(width=250, gap="xsmall", key="controls") if view.main else contextlib.nullcontext()
        right = st.container(key="figure")
    with left:
        main_controls(view)
        folded_controls(view)

    def figure() -> Any:
        with st.container(gap="xsmall"):
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                controls.presets(view.settings, view.experiment)
                if "seed" in view.settings.declaration.options().keys() - view.settings.params.unused():
                    st.space("stretch")
                    controls.seed_buttons(view.settings)
            return outcome(view)

    with right:
        result = redrawable(view, figure)
    with st.container(gap="xsmall", key="beneath"):
        if isinstance(view.details, str):
            st.markdown(view.details)
        elif view.details and result is not None:
            view.details(result)
        notes(view, result)


def redrawable(view: View[Any, Any], figure: Callable[[], Any]) -> Any:
    """Draw the figure such that a moved slider can redraw it alone, and return what `figure` does."""
    if view.experiment.is_slow:  # its polling is a fragment, and those are not safe to nest
        return figure()

    @st.fragment(key=FIGURE)
    def fragment() -> Any:
        if st.session_state.get("controls drawn") != _control_state(view):
            st.rerun()  # a preset or a click has changed what the controls should show
        state.write_link(view.settings.link)
        return figure()

    st.session_state["controls drawn"] = _control_state(view)
    return fragment()


def _shows_only_a_figure(view: View[Any, Any]) -> bool:
    """Whether nothing else on the page depends on the result."""
    is_live = view.experiment.is_slow or callable(view.details) or view.settings.notices
    return not (is_live or show_the_result(view.experiment.name))


def _control_state(view: View[Any, Any], but: str = "") -> Any:
    params = view.settings.params
    return {name: value for name, value in params if name != but}, params.unused(), view.marks(params)


def _control(view: View[Any, Any], name: str, marks: Mapping[str, float | None] | None = None) -> None:
    def changed(value: Any) -> None:
        others = _control_state(view, but=name)
        view.settings.change(**{name: value})
        if _shows_only_a_figure(view) and others == _control_state(view, but=name):
            st.session_state["controls drawn"] = _control_state(view)
            with contextlib.suppress(StreamlitAPIException):  # no figure is drawn just now, so the whole page runs
                st.rerun(FIGURE)

    controls.control(view.settings, name, changed, marks)


def main_controls(view: View[Any, Any]) -> None:
    unused, marks = view.settings.params.unused(), {} if view.scope else view.marks(view.settings.params)
    for name in view.main:
        if name not in unused:
            _control(view, name, marks.get(name))


def folded_controls(view: View[Any, Any]) -> None:
    shown_or_unused = view.settings.params.unused().union(view.main, view.hidden)
    if folded := [name for name in view.settings.declaration.options() if name not in shown_or_unused]:
        with st.expander("More settings", key=f"{view.experiment.name}.more"):
            for name in folded:
                _control(view, name)


def outcome(view: View[Any, Any]) -> Any:
    """Draw any notices, the figure and the verdict. Returns the result once it is complete."""
    settings = view.settings
    with st.container(key="notices"):
        if settings.notices:
            st.warning("  \n".join(map(plain, settings.notices[:8])), icon=":material/info:")

    def draw(result: Any, is_live: bool, status: Callable[[], None] | None) -> None:
        verdict = "" if status else view.verdict(result, settings.params)
        if result is None:
            st.skeleton(height=400 if is_live else 40)
        else:
            figure = view.meanwhile(result) if status and view.meanwhile else view.figure(result, settings.params)
            key = f"{view.scope or view.experiment.name}.player"
            player.play(figure, verdict, key, settings.change, settings.take, is_live)
        with st.container(key="verdict"):
            status() if status else st.markdown(plain(verdict))

    if view.experiment.is_slow:
        return training.follow(view.experiment, view.params, settings, draw)
    SCHEDULER.leave(training.viewer())
    try:
        result = view.experiment.finish(view.params, Profile.of_server())
    except OptionError as error:  # a fault that shows only in the running, such as a bad row in a file
        st.error(
            plain(f"{settings.declaration.options()[error.option].label} {error.problem}."), icon=":material/error:"
        )
        return None
    draw(result, False, None)
    return result
