"""Published figures, other programs' test values, and sums done here with mpmath and scipy.stats."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

import pointnull_core as pn
from pointnull_core import likelihoods, paper, priors
from pointnull_core.datasets import JAHN
from tests.support import reference

JZS = priors.Cauchy(0, 0.5**0.5)


def test_every_cell_of_the_paper():
    for cell, row in zip(paper.cells(), reference("paper_tables"), strict=True):
        assert cell.computed == approx(row["computed"], rel=1e-8)
        assert (float(cell.printed), cell.agrees) == (row["printed"], row["agrees"] == "yes")


@pytest.mark.parametrize(
    ("t", "n", "scale", "side", "bf10"),
    [
        (2.1479875, 15, 0.5**0.5, "two-sided", 1.5440842),
        (4.0621277, 10, 0.5**0.5, "two-sided", 17.25888),
        (6, 20, 0.707, "two-sided", 2428.05675),
        (2.3, 23, 0.707, "greater", math.exp(1.3245067)),
        (2.3, 20, 0.707, "less", 0.0821009),
    ],
)
def test_bayes_factors_of_jasp_and_bayesfactor(t, n, scale, side, bf10):
    found = pn.log_bf01(likelihoods.EffectSize(t, n), priors.Cauchy(0, scale), alternative=side)
    assert math.exp(-found) == approx(bf10, rel=1e-6)


def test_where_other_tools_break():
    assert pn.log_bf01(likelihoods.EffectSize(1000, 100, 100), JZS) == approx(-836.053607, abs=1e-6)
    result = pn.point_null(likelihoods.EffectSize([5, 5.01], 8), JZS, 0.1)
    assert np.exp(-result.log_interval_bf01) == approx([29.316031, 29.582936], rel=1e-7)


@pytest.mark.parametrize(
    ("t", "n", "loc", "side"),
    [(3, 2, 0.35, "two-sided"), (40, 12, 0.35, "less"), (-8, 60, 0, "greater"), (2.2, 25, -1, "two-sided")],
)
def test_informed_and_unfavoured_effect_sizes_against_mpmath(t, n, loc, side):
    def likelihood(delta):
        x = delta * mp.sqrt(n) * t / mp.sqrt(n - 1 + t * t)
        return mp.exp(x * x / 4 - delta**2 * n / 2) * mp.pcfd(-n, -x) / mp.pcfd(-n, 0)

    def prior(delta):
        return (1 + ((delta - loc) / 0.2) ** 2 / 3) ** -2

    cuts = [0, 0.01, 0.05, 0.2, 0.5, 1, 2, 5, 30]
    signs = {"two-sided": (1, -1), "greater": (1,), "less": (-1,)}[side]
    joint = sum(mp.quad(lambda d, s=s: likelihood(s * d) * prior(s * d), cuts, method="gauss-legendre") for s in signs)
    mass = sum(mp.quad(lambda d, s=s: prior(s * d), [*cuts, mp.inf]) for s in signs)
    found = pn.log_bf01(likelihoods.EffectSize(t, n), priors.StudentT(3, loc, 0.2), alternative=side)
    assert found == approx(float(mp.log(mass / joint)), abs=1e-8)


def test_an_effect_size_tested_against_another_null():
    result = pn.point_null(likelihoods.EffectSize(3.1, 20), priors.Normal(0.4, 0.5), 0.05, null=0.3)
    marginal = integrate.quad(lambda d: stats.nct.pdf(3.1, 19, d * 20**0.5) * stats.norm.pdf(d, 0.4, 0.5), -1, 3)[0]
    assert math.exp(result.log_bf01) == approx(stats.nct.pdf(3.1, 19, 0.3 * 20**0.5) / marginal)
    assert result.p_value == approx(2 * stats.nct.sf(3.1, 19, 0.3 * 20**0.5))


def test_counts():
    uniform = priors.Beta(1, 1)
    assert math.exp(pn.log_bf01(likelihoods.Binomial(16, 20), uniform, 0.5)) == approx(0.09703159)
    assert math.exp(pn.log_bf01(likelihoods.Binomial(16, 20), priors.Uniform(0, 1), 0.5)) == approx(0.09703159)
    jahn = pn.point_null(likelihoods.Binomial(*JAHN), uniform, 0.001, 0.5)
    assert (math.exp(jahn.log_bf01), round(jahn.p_value, 4)) == (approx(11.89556), 0.0003)
    assert pn.credible_interval(likelihoods.Binomial(0, 9), priors.Beta(0.5, 0.5)) == approx(
        stats.beta(0.5, 9.5).interval(0.95)
    )


def test_the_unfavoured_side_of_a_count():
    with mp.workdps(40):
        joint = mp.betainc(1901, 101, 0, 0.5) / 0.5
        expected = float(2000 * mp.log(0.5) - mp.log(joint))
    assert pn.log_bf01(likelihoods.Binomial(1900, 2000), priors.Beta(1, 1), 0.5, "less") == approx(expected, abs=1e-8)


@pytest.mark.parametrize("side", ["two-sided", "greater", "less"])
@pytest.mark.parametrize(("n", "null"), [(1, 0.3), (9, 0.5), (20, 0.25), (37, 0.03), (462, 0.75), (10**7, 0.2)])
def test_exact_p_values_are_scipys(n, null, side):
    spread = (n * null * (1 - null)) ** 0.5
    counts = np.unique(np.clip(np.round(n * null + spread * np.linspace(-12, 12, 41)), 0, n)).astype(int)
    expected = [stats.binomtest(k, n, null, side).pvalue for k in counts]
    assert likelihoods.Binomial(counts, n).p_value(null, side) == approx(expected, rel=1e-8, abs=0)


def test_the_papers_matching_intervals():
    assert pn.matching_interval(*paper.normal(0)) == approx((0.065, 0.143), abs=6e-4)
    assert pn.matching_interval(*paper.cauchy(3), p_values=(0.05, 0.5)) == approx((0.417, 1.336), abs=6e-4)
    assert pn.matching_prior_mass(*paper.normal(np.array([1.645, 3.291]))) == approx([0.081, 0.0365], rel=5e-3)
    assert pn.half_mass_epsilon(priors.Normal(0, 2**0.5)) == approx(0.954, abs=5e-4)
    assert pn.half_mass_epsilon(priors.Flat()) == 0.25


def test_a_matching_epsilon_may_not_exist():
    assert np.isnan(pn.matching_epsilon(*paper.lindley(0)))
    assert np.isnan(pn.matching_epsilon(likelihoods.Normal([0, 1], 1), priors.Normal(1, 2))).tolist() == [True, False]


def test_theorem_4_2_as_printed():
    t, n, tau, epsilon = 1.96, 10, 2.0, 0.15
    k, pdf = 1 / tau, stats.laplace.pdf
    area = integrate.quad(lambda u: math.exp(t * u - u * u / 2) * pdf(k * u / n**0.5), 0, 2 * t)[0]
    c = (tau / (2 * epsilon * pdf(0)) - 1) * k / n**0.5 * area
    assert pn.posterior_bound(paper.unit_normal_mean(t, n), priors.Laplace(0, tau), epsilon) == approx(1 / (1 + c))


def test_darwins_p_value_ignores_the_prior_on_the_variance():
    expected = 2 * stats.t.sf(2.6166 / 4.7188 * 15**0.5, 14)
    assert pn.point_null(*paper.darwin(2.5, 7, np.array([0, 100]), 1.0), 0.2).p_value == approx([expected] * 2)


def test_the_iq_example():
    data, prior = likelihoods.Normal(115, 10), priors.Normal(100, 15)
    posterior, test = pn.normal_posterior(data, prior), pn.composite(data, prior, 100)
    assert (posterior.loc, posterior.scale**2) == approx((110.385, 69.231), abs=5e-4)
    assert (test.log_prior_odds, math.exp(-test.log_bf01)) == approx((0, 8.434), abs=5e-4)
    assert pn.region_probabilities(data, prior, [100])[0] == approx(0.1060, abs=5e-5)
    assert pn.predictive(data, prior, 10).scale ** 2 == approx(169.231, abs=5e-4)
    assert pn.posterior_density(data, prior, 105) == approx(stats.norm.pdf(105, 1435 / 13, (900 / 13) ** 0.5))


def test_the_one_sided_posterior_is_the_p_value():
    odds = pn.composite(likelihoods.Normal(1.7, 1), priors.Flat(), 0).log_posterior_odds
    assert pn.posterior_probability(0.5, odds) == approx(stats.norm.sf(1.7))
    assert pn.simple_log_bf01(likelihoods.Normal(2, 1), 0, 3) == approx(-2 + 0.5)


def test_lower_bounds():
    least = [pn.least_posterior(2 * stats.norm.sf(1.96), kind) for kind in ("all", "symmetric", "unimodal", "normal")]
    assert least == approx([0.1278, 0.2265, 0.2904, 0.3213], abs=5e-5)
    assert np.exp(pn.least_log_bf01([0.05, 0.01, 0.001], "calibration")) == approx([0.407, 0.125, 0.0188], rel=2e-3)


@pytest.mark.parametrize(
    ("bf01", "scale", "expected"),
    [
        (2, "Jeffreys", ("H0", "barely worth a mention")),
        (1 / 15, "Kass-Raftery", ("H1", "positive")),
        (101, "Jeffreys", ("H0", "decisive")),
    ],
)
def test_grades(bf01, scale, expected):
    assert pn.grade(math.log(bf01), scale) == expected


def test_priors_stated_as_mass_in_a_range():
    t = priors.StudentT.holding(0.8, -1, 5, df=3)
    assert stats.t(3, t.loc, t.scale).interval(0.8) == approx((-1, 5))
    beta = priors.Beta.holding(0.9, 0.1, 0.3)
    assert np.diff(stats.beta(beta.a, beta.b).cdf([0.1, 0.3])) == approx(0.9)
    assert (beta.a - 1) / (beta.a + beta.b - 2) == approx(0.2)
