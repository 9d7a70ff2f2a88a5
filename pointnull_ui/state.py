"""Each page's settings: kept for the session, mirrored in the URL, and read from it on arrival."""

import streamlit as st

from .controls import Settings, Text
from .sheets import literal
from .view import Page


def settings_of(page: Page) -> Settings:
    """The page's current settings. Only those that the user has set are stored, so defaults can move."""
    chosen = changes(page)
    for name, text in list(chosen.items()):
        try:
            page.by_name[name].parse(text)
        except (KeyError, ValueError):
            # Set for other data, whose sliders had other ranges. It returns when they do.
            chosen = {key: value for key, value in chosen.items() if key != name}
    return page.defaults | chosen


def changes(page: Page) -> Settings:
    return st.session_state.setdefault(f"settings:{page.slug}", {})


def arrived(slug: str) -> bool:
    """Whether this run is the first since the user came to the page."""
    first = st.session_state.get("page") != slug
    st.session_state["page"] = slug
    return first


def adopt_url(page: Page) -> None:
    """Take the settings from a link. Each bad one keeps its default, with a notice."""
    query = {name: text for name, text in st.query_params.to_dict().items() if name in page.by_name}
    if not query:
        return
    chosen = changes(page)
    chosen.clear()
    for name, text in query.items():
        control = page.by_name[name]
        try:
            chosen[name] = control.tidy(text)
        except ValueError as error:
            reason = literal(str(error)) if isinstance(control, Text) else error
            st.warning(f"The link sets `{name}` to {literal(text[:40])}, so its default is used: {reason}.")


def write_url(page: Page, settings: Settings, extra: Settings | None = None) -> None:
    query = {name: text for name, text in settings.items() if text != page.defaults[name]} | (extra or {})
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
