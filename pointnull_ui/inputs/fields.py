"""Input widgets that keep their value through mistakes and visits to other pages, and never touch the URL."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from pointnull_core.tables import parse_numbers

from ..sheets import literal

NONE = "(none)"


def refuse(error: ValueError) -> None:
    """A refusal may quote the user's file, so it is shown as typed."""
    st.error(literal(str(error)))


def ways(key: str, options: Sequence[str]) -> str:
    st.session_state.setdefault(key, options[0])
    chosen = st.segmented_control(
        "Source of the data",
        options,
        key=key,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        persist_state="session",
    )
    return chosen or options[0]


def select(label: str, key: str, options: Mapping[Any, str] | Sequence[str], default: Any = None, **more: Any) -> Any:
    labels = options if isinstance(options, Mapping) else {option: option for option in options}
    if st.session_state.get(key, NONE * 2) not in labels:
        st.session_state[key] = default if default in labels else next(iter(labels))
    more.setdefault("width", 190)
    return st.selectbox(label, list(labels), format_func=labels.__getitem__, key=key, persist_state="session", **more)


def optional(label: str, key: str, options: Sequence[str], default: str | None = None, **more: Any) -> str | None:
    chosen = select(label, key, [NONE, *options], default, **more)
    return None if chosen == NONE else chosen


def text(label: str, key: str, default: str = "", **more: Any) -> str:
    st.session_state.setdefault(key, default)
    return st.text_input(label, key=key, persist_state="session", width=140, max_chars=40, **more)


def number(label: str, typed: str) -> float | None:
    """A typed number, read as a cell of a file would be. None if the box is empty."""
    if not typed.strip():
        return None
    try:
        (value,) = parse_numbers(typed)
    except ValueError:
        value = float("nan")
    if value != value:
        raise ValueError(f'{label} must be one number, such as 1250 or 1.25, not "{typed}".')
    return float(value)


def guess(columns: Sequence[str], pattern: str, otherwise: str | None = None) -> str | None:
    """The first column whose name is like this."""
    return next((name for name in columns if re.fullmatch(pattern, name.strip(), re.IGNORECASE)), otherwise)
