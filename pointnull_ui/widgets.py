"""Controls as Streamlit widgets. The stored settings are the truth; a widget is told only when it differs."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from .controls import Choice, Control, Settings, Slider, Text
from .sheets import literal
from .state import changes, show_value
from .view import Page
from .views import PUBLIC

RESULTS = "results"  # the key of the fragment that holds the view


def key(page: Page, control: Control) -> str:
    # A slider whose stops change reports that as the user's doing, so other stops make another widget.
    stops = f"_{hash(control.stops) % 10**9}" if isinstance(control, Slider) and page.slug not in PUBLIC else ""
    return f"{page.slug}_{control.name}{stops}"


def _store(page: Page, control: Control, key: str) -> None:
    """Keep a widget's new value. Text that will not parse stays in its box, with the reason beneath."""
    try:
        changes(page)[control.name] = control.tidy(st.session_state[key].strip())
        st.session_state.pop(f"{key}:error", None)
    except ValueError as error:
        st.session_state[f"{key}:error"] = st.session_state[key], str(error)


def _release(page: Page, control: Control, key: str) -> None:
    _store(page, control, key)
    # Skipping the controls halves the cost. A page with inputs above it may have other changes to show.
    if page.slug in PUBLIC:
        st.rerun(RESULTS)


def _bound(page: Page, control: Control, text: str, prefix: str = "") -> dict[str, Any]:
    name = prefix + key(page, control)
    value = st.session_state.get(f"{name}:error", (text,))[0]
    show_value(name, value)
    return {"label": control.label, "value": value, "key": name, "on_change": _store, "args": (page, control, name)}


def _options(slider: Slider, key: str, text: str) -> list[str]:
    """The slider's stops and the last typed value, which stays so that the track does not shift."""
    if text not in slider.options:
        st.session_state[f"{key}:typed"] = text
    typed = st.session_state.get(f"{key}:typed")
    if typed is None or typed in slider.options:
        return slider.options
    return sorted([*slider.options, typed], key=slider.parse)


def _complain(key: str) -> None:
    if error := st.session_state.get(f"{key}:error"):
        st.error(f"Not applied: {literal(error[1])}")


def show(page: Page, controls: Iterable[Control], settings: Settings) -> None:
    for control in controls:
        text = settings[control.name]
        bound: dict[str, Any] = _bound(page, control, text) | {"help": control.help}
        if isinstance(control, Slider):
            bound["on_change"] = _release
            st.select_slider(options=_options(control, bound["key"], text), **bound)
        elif isinstance(control, Text):
            st.text_area(**bound)
            _complain(bound["key"])
        elif isinstance(control, Choice):
            options = list(control.options)
            bound |= {"options": options, "format_func": control.options.get}
            del bound["value"]
            if control.place == "top":
                st.segmented_control(default=text, required=True, label_visibility="collapsed", wrap=True, **bound)
            elif sum(map(len, control.options.values())) + 6 * len(options) <= 42:
                st.radio(index=options.index(text), horizontal=True, **bound)
            else:
                st.selectbox(index=options.index(text), **bound)


def type_in(page: Page, sliders: Iterable[Slider], settings: Settings) -> None:
    """A box for each slider, for values between or beyond its stops."""
    for slider in sliders:
        bound = _bound(page, slider, settings[slider.name], prefix="typed_")
        st.text_input(**bound)
        _complain(bound["key"])


def reset(page: Page) -> None:
    """Back to the defaults, but for the part of the page that is open and anything written by hand."""
    chosen = changes(page)
    for control in page.controls:
        if control.place != "top" and not isinstance(control, Text):
            chosen.pop(control.name, None)
            st.session_state.pop(f"typed_{key(page, control)}:error", None)
