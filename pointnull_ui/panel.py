"""The layout that every live page shares: controls at the side, the view beside them, details below."""

from collections.abc import Callable, Mapping

import streamlit as st

from . import previews, state, widgets
from .assets import static_text
from .controls import Settings, Slider, Values
from .palette import IN_THE_DARK
from .sheets import plotted_numbers
from .view import Page, encode

Tab = Callable[[Values], object] | str


def heading(question: str, intro: str) -> None:
    st.title(question, anchor=False)
    st.markdown(intro)


def explore(page: Page, tabs: Mapping[str, Tab] | None = None, reset: str = "Reset") -> None:
    """Show a page. A tab is Markdown, or a function that draws it from the current values."""
    with st.container(key="notices"):
        if state.arrived(page.slug):
            state.adopt_url(page)
    st.fragment(panel)(page, tabs or {}, reset)


def panel(page: Page, tabs: Mapping[str, Tab], reset: str = "Reset", link: Settings | None = None) -> None:
    settings = state.settings_of(page)
    state.write_url(page, settings, link)
    values = page.values(settings)
    shown = [control for control in page.controls if control.shown(settings)]
    view = page.view(values)

    widgets.show(page, (c for c in shown if c.place == "top"), settings)
    side, main = st.container(key="stage").columns([1, 3.7], gap="medium")
    with side:
        widgets.show(page, (c for c in shown if c.place == "side"), settings)
        if folded := [c for c in shown if c.place == "more"]:
            with st.expander("More settings", key=f"more_{page.slug}", on_change="rerun") as _:
                if st.session_state[f"more_{page.slug}"]:
                    widgets.show(page, folded, settings)
        with st.container(horizontal=True, gap="xsmall"):
            typed = st.popover("Type values", key=f"typing_{page.slug}", on_change="rerun")
            if typed.open:
                with typed:
                    widgets.type_in(page, shown, settings)
            st.download_button(
                "CSV",
                lambda: plotted_numbers(view),
                f"pointnull-{page.slug}.csv",
                "text/csv",
                icon=":material/download:",
                on_click="ignore",
            )
            st.button(reset, icon=":material/undo:", on_click=widgets.reset, args=(page,))
    with main:
        content = {
            "address": previews.address(page),
            "settings": settings,
            "sliders": {
                c.name: {"key": widgets.key(page, c), "options": c.options}
                for c in shown
                if isinstance(c, Slider)
            },
            "dark": IN_THE_DARK,
            "frame": view.json(),
        }
        # Registered on each run, because every AppTest starts with an empty registry.
        live = st.components.v2.component("live", js=static_text("draw.js", "live.js"), isolate_styles=False)
        live(key=f"live_{page.slug}", data=encode(content))
    show_tabs(page.slug, tabs, values)


def show_tabs(slug: str, tabs: Mapping[str, Tab], values: Values) -> None:
    """Only the open tab is computed."""
    if not tabs:
        return
    for tab, content in zip(
        st.tabs(list(tabs), key=f"tabs_{slug}", on_change="rerun"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                st.markdown(content) if isinstance(content, str) else content(values)
