"""Many tests at once."""

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

import pointnull_core as pn
from pointnull_core import batches, likelihoods, priors
from tests.support import table_of


@pytest.fixture(scope="module")
def world():
    rng = np.random.default_rng(2)
    truth, se = rng.normal(0, 1.5, 9000), rng.uniform(0.2, 2, 9000)
    return truth, rng.normal(truth, se), se


def test_a_normal_priors_fitted_scale_has_a_closed_form():
    x = np.random.default_rng(0).normal(0, 3, 5000)
    assert pn.fit_scale(likelihoods.Normal(x, 1), priors.Normal) == approx((np.mean(x**2) - 1) ** 0.5, rel=1e-4)


def test_a_cauchy_priors_fitted_scale_maximises_the_voigt_likelihood(world):
    _, x, se = world
    scale = pn.fit_scale(likelihoods.Normal(x, se))
    fits = [np.log(special.voigt_profile(x, se, scale * factor)).sum() for factor in (0.999, 1, 1.001)]
    assert np.argmax(fits) == 1


def test_the_picked_rows_keep_their_false_discovery_rate(world):
    truth, x, se = world
    done = []
    screen = pn.screen(likelihoods.Normal(x, se), priors.Normal(0, 1.5), 0.5, done.append)
    posterior = stats.norm(x * 2.25 / (2.25 + se**2), 1.5 * se / np.hypot(1.5, se))
    inside, picked = posterior.cdf(0.5) - posterior.cdf(-0.5), screen.picked(0.1)
    assert screen.interval_posterior == approx(inside, abs=1e-9)
    assert inside[picked].mean() <= 0.1 < np.r_[inside[picked], inside[~picked].min()].mean()
    assert (abs(truth[picked]) <= 0.5).mean() == approx(0.1, abs=0.015)
    assert screen.adjusted_p_value == approx(stats.false_discovery_control(2 * stats.norm.sf(abs(x) / se)))
    assert done == sorted(done) and len(done) > 1 and done[-1] == 1


def test_a_bad_row_is_marked_and_the_rest_go_on():
    rows = "a,1.0,0.5,0.1\nb,7l.2,1,0.1\nc,2,0,0.1\nd,,1,0.1\ne,3,2,-1\nf,-2,0.25,0.3"
    batch = batches.estimates(table_of("name,b,se,eps\n" + rows), "b", "se", name="name", epsilon="eps")
    assert batch.problems.dropna().to_dict() == {
        3: '"7l.2" in "b" is not a number',
        4: '"se" must be above 0',
        5: 'no value in "b"',
        6: '"eps" must be above 0',
    }
    assert (batch.data.estimate.tolist(), batch.epsilon.tolist()) == ([1, -2], [0.1, 0.3])


def test_intervals_and_t_statistics():
    batch = batches.intervals(table_of("b,lo,hi\n1,0.020018,1.979982\n2,1.1,3.6\n1,2,0"), "b", "lo", "hi")
    assert batch.se == approx([0.5])
    assert ["middle" in batch.problems[3], "above" in batch.problems[4]] == [True, True]
    batch = batches.t_statistics(table_of("t,n\n4.0621277,10\n2,1"), "t", "n")
    assert np.exp(-pn.log_bf01(batch.data, priors.Cauchy(0, 0.5**0.5))) == approx([17.25888])


def test_raw_outcomes():
    table = table_of("g,x,flat\na,1,2\na,2,2\na,4,2\nb,5,2\nb,9,2\nb,,2")
    batch = batches.outcomes(table, ["x", "flat"], "g")
    assert batch.data.p_value() == approx([stats.ttest_ind([5, 9], [1, 2, 4], equal_var=False).pvalue])
    assert "varies" in batch.problems[2]
    assert batches.outcomes(table, ["x"]).data.p_value() == approx([stats.ttest_1samp([1, 2, 4, 5, 9], 0).pvalue])
