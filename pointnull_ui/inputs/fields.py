"""Input widgets that keep their value through mistakes and visits to other pages, and never touch the URL."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from pointnull_core.tables import parse_numbers

from ..sheets import literal
from ..state import show_value

NONE = "(none)"


def answers() -> dict[str, Any]:
    """What the user has entered, by key. Guesses and defaults are not stored, so they follow the data."""
    return st.session_state.setdefault("answers", {})


def _bound(key: str, value: Any, options: Sequence[Any] = ()) -> dict[str, Any]:
    # A widget whose options change reports that as the user's doing, so other options make another widget.
    widget = f"{key}:{hash(tuple(options))}"
    show_value(widget, value)
    return {"key": widget, "on_change": lambda: answers().update({key: st.session_state[widget]})}


def refuse(error: ValueError) -> None:
    """A refusal may quote the user's file, so it is shown as typed."""
    st.error(literal(str(error)))


def ways(key: str, options: Sequence[str]) -> str:
    chosen = answers().get(key, options[0])
    looks: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "wrap": True}
    st.segmented_control("Source of the data", options, default=chosen, **looks, **_bound(key, chosen))
    return chosen


def select(label: str, key: str, options: Mapping[Any, str] | Sequence[str], default: Any = None, **more: Any) -> Any:
    labels = options if isinstance(options, Mapping) else {option: option for option in options}
    values = list(labels)
    chosen = next(x for x in (answers().get(key), default, values[0]) if x in labels)
    more.setdefault("width", 190)
    st.selectbox(label, values, values.index(chosen), labels.__getitem__, **_bound(key, chosen, values), **more)
    return chosen


def optional(label: str, key: str, options: Sequence[str], default: str | None = None, **more: Any) -> str | None:
    chosen = select(label, key, [NONE, *options], default, **more)
    return None if chosen == NONE else chosen


def several(label: str, key: str, options: Sequence[str], default: Sequence[str]) -> list[str]:
    chosen = [option for option in answers().get(key, default) if option in options]
    st.multiselect(label, options, chosen, **_bound(key, chosen, options))
    return chosen


def text(label: str, key: str, default: str = "") -> str:
    typed = answers().get(key, default)
    st.text_input(label, typed, width=140, **_bound(key, typed))
    return typed


def lines(label: str, key: str) -> str:
    typed = answers().get(key, "")
    st.text_area(label, typed, height=120, **_bound(key, typed))
    return typed


def number(label: str, typed: str) -> float | None:
    """A typed number, read as a cell of a file would be. None if the box is empty."""
    if not typed.strip():
        return None
    try:
        (value,) = parse_numbers(typed)
    except ValueError:
        value = float("nan")
    if value != value:
        raise ValueError(f'{label} must be one number, such as 1250 or 1.25, not "{typed[:40]}".')
    return float(value)
