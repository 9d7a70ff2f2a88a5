"""The core beside pingouin, R's BayesFactor and scipy's quad. The cache is emptied before every timing."""

import math
import shutil
import subprocess
import time
import warnings
from pathlib import Path

import numpy as np
import pingouin
from scipy import integrate

import pointnull_core as pn
from pointnull_core import likelihoods, paper, priors
from tests.support import reference

from .report import race, row, section

SCALE = 0.707
NO_R = "not measured: install R and BayesFactor (Debian: r-cran-bayesfactor)"


def seconds(work, repeats=7):
    """The median of several runs, after one that is not timed."""
    times = []
    for _ in range(repeats + 1):
        pn.clear_cache()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def everything(result):
    names = ("p_value", "prior_mass", "log_bf01", "posterior", "interval_posterior", "posterior_half")
    return [getattr(result, name) for name in names]


def bayesfactor(rows):
    """Columns of ln B01, interval posterior and seconds; None without R."""
    if not shutil.which("Rscript"):
        return None
    table = "t,n,n2,scale,epsilon\n" + "".join(",".join(map(str, cells)) + "\n" for cells in rows)
    script = Path(__file__).with_name("bayesfactor.R")
    done = subprocess.run(["Rscript", script], input=table, capture_output=True, text=True)
    return None if done.returncode else np.genfromtxt(done.stdout.splitlines()).T


def _darwin_by_quad(means):
    """Written with the math module: scipy.stats' densities would make the peer a hundred times slower."""

    def student(df, scale):
        height = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / (scale * math.sqrt(df * math.pi))
        return lambda x: height * (1 + (x / scale) ** 2 / df) ** (-(df + 1) / 2)

    like, prior = student(14, 4.7188 / 15**0.5), student(7, 2.5)
    mass = integrate.quad(prior, -0.2, 0.2)[0]
    marginals = [integrate.quad(lambda x, m=m: like(m - x) * prior(x), -np.inf, np.inf, epsabs=0)[0] for m in means]
    return [1 / (1 + (1 - mass) / mass * marginal / like(m)) for m, marginal in zip(means, marginals, strict=True)]


def speed():
    section("The core")
    rng = np.random.default_rng()  # new inputs on every run, so that nothing can be tuned to them
    t, n = rng.normal(0, 3, 10_000), np.round(np.exp(rng.uniform(np.log(5), np.log(2000), 10_000)))
    some = list(zip(t[:500].tolist(), n[:500].astype(int).tolist(), strict=True))
    prior = priors.Cauchy(0, SCALE)

    peer = seconds(lambda: [pingouin.bayesfactor_ttest(a, b, r=SCALE) for a, b in some]) / len(some)
    bulk = seconds(lambda: pn.log_bf01(likelihoods.EffectSize(t, n), prior)) / t.size
    race("`log_bf01`, standardised effect, 10,000 at once, each", bulk, peer, "pingouin", 30)
    single = seconds(lambda: [pn.log_bf01(likelihoods.EffectSize(a, b), priors.Cauchy(0, SCALE)) for a, b in some])
    race("the same, one call at a time", single / len(some), peer, "pingouin", 2)

    whole = seconds(lambda: everything(pn.point_null(likelihoods.EffectSize(t, n), prior, 0.1))) / t.size
    work = "`point_null`, standardised effect, in bulk, each"
    if (from_r := bayesfactor([(a, b, 0, SCALE, 0.1) for a, b in some[:300]])) is None:
        row(work, f"{whole * 1e6:.1f} µs", NO_R, "", "100×", "")
    else:
        race(work, whole, from_r[2][10:].mean(), "BayesFactor", 100)

    means = np.linspace(0, rng.uniform(5, 7), 200)

    def curve():
        return pn.point_null(*paper.darwin(2.5, summary=(means, 4.7188, 15)), 0.2).posterior

    np.testing.assert_allclose(curve(), _darwin_by_quad(means.tolist()), rtol=1e-7)
    race(
        "a 200-point Darwin curve",
        seconds(curve, 41),
        seconds(lambda: _darwin_by_quad(means.tolist())),
        "`quad` loop",
        50,
    )


def _pingouin(t, n, n2, scale):
    try:
        with warnings.catch_warnings(action="ignore"):
            return -np.log(float(pingouin.bayesfactor_ttest(t, int(n), int(n2) or None, r=scale)))
    except ArithmeticError:
        return np.nan


def accuracy():
    section(
        "Accuracy on the 80 reference rows for the standardised effect",
        "quantity",
        "program",
        "within 1e-8",
        "off by over 1%, or no answer",
        "median error",
    )
    rows = reference("effect")
    inputs = [(r["t"], r["n"], r["n2"] or 0, r["prior_scale"], r["epsilon"]) for r in rows]
    ours = [
        pn.point_null(likelihoods.EffectSize(t, n, n2 or None), priors.Cauchy(0, s), e) for t, n, n2, s, e in inputs
    ]
    from_r = bayesfactor(inputs)
    found = {
        ("log_bf01", "pointnull"): [result.log_bf01 for result in ours],
        ("log_bf01", "pingouin"): [_pingouin(*cells[:4]) for cells in inputs],
        ("log_bf01", "BayesFactor"): None if from_r is None else from_r[0],
        ("interval_posterior", "pointnull"): [result.interval_posterior for result in ours],
        ("interval_posterior", "BayesFactor"): None if from_r is None else from_r[1],
    }
    for (quantity, program), values in found.items():
        if values is None:
            row(f"`{quantity}`", program, NO_R, "", "")
            continue
        right = np.array([r[quantity] for r in rows])
        with np.errstate(all="ignore"):
            error = np.abs(np.subtract(values, right))
            if quantity != "log_bf01":  # relative, and a value under 1e-290 may come back as 0
                error = np.where(error < 1e-290, 0, error / right)
        error = np.nan_to_num(error, nan=np.inf, posinf=np.inf)
        row(f"`{quantity}`", program, (error <= 1e-8).sum(), (error > 0.01).sum(), f"{np.median(error):.0e}")
