"""A normal mean under the flat prior."""

import numpy as np

from pointnull_core import paper

from ..controls import Values
from ..view import Page, View
from . import example


def view(v: Values) -> View:
    study = example.Study(v, lambda v: paper.lindley(v.t, v.n))
    title = "The paradox: one p-value, ever more data"
    return study.view(0.005, 0.5, paradox=lambda: study.sweep(title, "n", "n, sample size", 1, 1e6))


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
