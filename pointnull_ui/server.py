"""What the server adds to Streamlit's own: a few routes, and a quiet start."""

import asyncio
import gc
import threading
import webbrowser
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.routing import Route
from streamlit import delta_generator, net_util
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session

from . import lifetimes
from .assets import serve_plotly, serve_shell, zipped_plotly_js
from .previews import preview


def _base() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes(pages: Iterable[str]) -> list[Route]:
    """Streamlit does not put its base path before an app's own routes."""
    return [
        *(Route(f"{_base()}/{path}", serve_shell) for path in ("", *pages)),
        Route(f"{_base()}/assets/plotly.min.js", serve_plotly),
        Route(f"{_base()}/live/preview", preview, methods=["POST"]),
    ]


def keep_private() -> None:
    """Two defaults that no setting reaches."""
    # Given an unknown Origin header, Streamlit asks a public service for this machine's address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    # Starlette moves an upload to a temporary file once it passes this size; 0 means never.
    MultiPartParser.spool_max_size = 0


def trim_overheads() -> None:
    """Work of Streamlit's that no setting turns off."""
    # The first run would search every loaded module, to learn whether this is a REPL.
    delta_generator._use_warning_has_been_displayed = True
    # Each run would build the theme from the settings six times, at a tenth of a release's cost.
    populate = app_session._populate_theme_msg

    @cache
    def theme(section: str) -> CustomThemeConfig:
        populate(made := CustomThemeConfig(), section)
        return made

    def reuse(msg: CustomThemeConfig, section: str = "theme") -> None:
        if theme(section).ListFields():  # even an empty merge would mark the section as set
            msg.MergeFrom(theme(section))

    app_session._populate_theme_msg = reuse


def _warm_up(url: str) -> None:
    zipped_plotly_js()
    gc.freeze()  # the libraries' objects live for ever; collections need not visit them
    gc.set_threshold(10_000)  # a full collection stalls every session, and this makes them rare
    if not st.get_option("server.headless"):
        webbrowser.open(url)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    keep_private()
    trim_overheads()
    host = st.get_option("server.address")
    host = "localhost" if host in (None, "", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    url = f"{scheme}://{host}:{st.get_option('server.port')}{_base()}/"
    print(f"pointnull is at {url}", flush=True)
    threading.Thread(target=_warm_up, args=(url,), daemon=True).start()
    tidying = asyncio.create_task(lifetimes.enforce())
    yield
    tidying.cancel()
