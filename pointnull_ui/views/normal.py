"""A normal mean under a normal prior."""

import numpy as np

import pointnull_core as pn
from pointnull_core import paper

from .. import charts
from ..controls import Values
from ..figure import Figure, decades
from ..view import Page, View
from . import example


def _widening(study: example.Study) -> Figure:
    v = study.v
    axis = decades("τ, width of the prior", 0.1, 1000, v.rest.tau)
    swept = pn.point_null(*paper.normal(v.t, v.n, axis.grid()), v.epsilon)
    floor = min(study.rest.result.p_value, study.rest.result.posterior) / 4
    return charts.sweep(
        "A vaguer prior: π₀ = ½ runs to 1, the ε rule levels off", axis, swept, v.tau, study.result, floor
    )


def view(v: Values) -> View:
    study = example.Study(v, lambda v: paper.normal(v.t, v.n, v.tau))
    return study.view(0.02, 2, widening=lambda: _widening(study))


def table(v: Values) -> str:
    return example.table("t", example.PAPER_T, paper.normal(np.array(example.PAPER_T), v.n, v.tau), v.epsilon)


PAGE = Page(
    "normal",
    [
        example.epsilon_slider(0.15, 0.005, 2, include=(0.065, 0.088, 0.118, 0.143, 0.95)),
        example.tau_slider(),
        example.n_slider(),
        example.t_slider(),
        *example.shared_controls("statistic t"),
    ],
    view,
)
