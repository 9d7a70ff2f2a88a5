"""Scripts and styles, all served from this package and the installed plotly: no other host is contacted."""

import gzip
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

_PLOTLY = distribution("plotly")


@cache
def static_text(*names: str) -> str:
    return "\n".join((files(__package__) / "static" / name).read_text(encoding="utf-8") for name in names)


def plotly_js() -> bytes:
    return Path(str(_PLOTLY.locate_file("plotly/package_data/plotly.min.js"))).read_bytes()


@cache
def zipped_plotly_js() -> bytes:
    return gzip.compress(plotly_js(), 5)


def serve_plotly(request: Request) -> Response:
    headers = {"Cache-Control": "no-cache", "ETag": f'W/"{_PLOTLY.version}"', "Vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(plotly_js(), media_type="text/javascript", headers=headers)
    return Response(zipped_plotly_js(), media_type="text/javascript", headers=headers | {"Content-Encoding": "gzip"})
