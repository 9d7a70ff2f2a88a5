"""Plans against a simulation that draws raw samples and judges each one; and the long run."""

import numpy as np
import pytest
from scipy import stats

import pointnull_core as pn
from pointnull_core import likelihoods, priors

JZS = priors.Cauchy(0, 0.707)
STUDIES = 12_000


@pytest.mark.parametrize(
    ("plan", "n", "effect", "doubt"),
    [
        (pn.Plan(0.1, JZS), 30, 0.5, 0),
        (pn.Plan(0.3, JZS, threshold=0.8), 40, 0.2, 0.25),
        (pn.Plan(0.3, priors.Normal(0, 0.5), "point", 0.7, groups=2), 60, 0.1, 0.4),
        (pn.Plan(0.2, JZS, "bayes-factor", 3, groups=2), 50, 0, 0),
        (pn.Plan(0.2, JZS, "bayes-factor", 1.5), 3, -1, 1),
    ],
)
def test_chances_against_simulated_studies(plan, n, effect, doubt):
    rng = np.random.default_rng(1)
    truth = rng.normal(effect, doubt, STUDIES)
    sample = rng.normal(truth, 1, (n, STUDIES))
    test = stats.ttest_ind(sample, rng.normal(size=(n, STUDIES))) if plan.groups == 2 else stats.ttest_1samp(sample, 0)
    result = pn.point_null(
        likelihoods.EffectSize(test.statistic, n, n if plan.groups == 2 else None), plan.prior, plan.epsilon
    )
    measure = {"interval": result.interval_posterior, "point": result.posterior, "bayes-factor": result.posterior_half}[
        plan.rule
    ]
    sure = plan.threshold / (1 + plan.threshold) if plan.rule == "bayes-factor" else plan.threshold
    found, negligible, small = measure <= 1 - sure, measure >= sure, abs(truth) <= plan.epsilon
    outcomes = (
        found,
        negligible,
        ~found & ~negligible,
        found & small | negligible & ~small,
        found & ~small | negligible & small,
    )

    computed = np.array([*plan.chances(n, effect, doubt), plan.power(n, effect, doubt)])
    simulated = np.mean([*outcomes, test.pvalue < 0.05], axis=1)
    assert (abs(simulated - computed) <= 4 * np.sqrt(computed * (1 - computed) / STUDIES) + 1e-4).all()
    assert (found == (test.pvalue <= np.exp(plan.log_alpha(n)))).all()


@pytest.mark.parametrize("n", [3, 4, 10, 1000])
@pytest.mark.parametrize("effect", [0, 0.4, 3])
def test_power_is_the_noncentral_t(n, effect):
    limit, shift = stats.t.isf(0.025, n - 1), effect * n**0.5
    expected = stats.nct.sf(limit, n - 1, shift) + stats.nct.sf(limit, n - 1, -shift)
    assert pn.Plan(0.1, JZS).power(n, effect) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(("effect", "doubt", "goal"), [(0.5, 0, "effect"), (0, 0, "negligible"), (0.3, 0.2, "right")])
def test_the_least_n_is_the_first_that_suffices(effect, doubt, goal):
    plan = pn.Plan(0.15, JZS)
    least = plan.least_n(0.8, effect, doubt, goal)
    chances = getattr(plan.chances(np.arange(3, least + 1), effect, doubt), goal)
    assert chances[:-1].max() < 0.8 <= chances[-1]


def test_no_n_settles_an_effect_on_the_edge():
    assert pn.Plan(0.1, JZS).least_n(0.8, 0.1) is None


def test_the_stand_in_limit_is_where_the_odds_part_twofold():
    n = pn.Plan(0.1, JZS).stand_in_limit() + np.array([-1, 0])
    assert pn.point_null(likelihoods.EffectSize(stats.t.isf(0.025, n - 1), n), JZS, 0.1).stands_in.tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize(("world", "answer"), [("prior", 0.0686), ("half", 0.4238)])
def test_each_answer_is_right_in_its_own_world(world, answer):
    """The answers are those of the paper's Table 2."""
    run = pn.long_run(0.05, 0.15, 2**0.5, 10, world=world, seed=4)
    assert run.standard_error < 0.005
    assert run.share == pytest.approx(answer, abs=3 * run.standard_error)
    assert run.running(np.array([run.kept]))[1:] == pytest.approx(
        stats.binomtest(int(run.negligible.sum()), run.kept).proportion_ci(method="wilson")
    )
