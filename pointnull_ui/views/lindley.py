"""A normal mean under the flat prior."""

import numpy as np

import pointnull_core as pn
from pointnull_core import paper

from .. import charts
from ..controls import Values
from ..figure import Figure, decades
from ..view import Page, View
from . import example


def _paradox(study: example.Study) -> Figure:
    v = study.v
    axis = decades("n, sample size", 1, 1e6, v.rest.n)
    swept = pn.point_null(*paper.lindley(v.t, axis.grid()), v.epsilon)
    floor = min(study.rest.result.p_value, study.rest.result.posterior) / 4
    return charts.sweep("The paradox: one p-value, ever more data", axis, swept, v.n, study.result, floor)


def view(v: Values) -> View:
    study = example.Study(v, lambda v: paper.lindley(v.t, v.n))
    return study.view(0.005, 0.5, paradox=lambda: _paradox(study))


def table(v: Values) -> str:
    return example.table("t", example.PAPER_T, paper.lindley(np.array(example.PAPER_T), v.n), v.epsilon)


PAGE = Page(
    "lindley",
    [
        example.epsilon_slider(0.1, 0.001, 0.49, limits=(1e-9, 0.4999), include=(0.15, 0.25)),
        example.n_slider(),
        example.t_slider(),
        *example.shared_controls("statistic t"),
    ],
    view,
)
