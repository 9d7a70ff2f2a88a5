"""The dashboard in Chromium, beside a plain Streamlit page with the same two charts."""

import statistics
import tempfile
from pathlib import Path

from pointnull_ui.views import PUBLIC
from tests.harness import chromium, serve

from . import hand
from .report import duration, race, row, section, verdict

EXAMPLES = ("lindley", "normal", "cauchy", "darwin")
# Started outside the project, so with Streamlit's own defaults but for staying on this machine.
PLAIN = {"script": Path(__file__).with_name("plain_app.py"), "cwd": tempfile.gettempdir()}
PLAIN_FLAGS = (
    "--logger.level=warning",
    "--server.address=127.0.0.1",
    "--browser.gatherUsageStats=false",
    "--logger.hideWelcomeMessage=true",
)


def _rate(browser, url, index=0, unfold=False):
    page = hand.open_page(browser, url)
    if unfold:
        page.get_by_text("More settings", exact=True).click()
        page.wait_for_timeout(900)
    slider = page.locator(".stSlider").nth(index)
    label = slider.locator("label").first.inner_text()
    rate = hand.redraws_a_second(page, slider)
    page.close()
    return rate, label


def _key(browser, url):
    page = hand.open_page(browser, url)
    delay = hand.key_to_paint_ms(page, page.locator(".stSlider").first)
    page.close()
    return delay / 1000


def beside_plain_streamlit():
    section("Under the hand")
    with chromium() as browser:
        with serve(*PLAIN_FLAGS, **PLAIN) as plain:
            plain_rate, plain_key = _rate(browser, plain.url)[0], _key(browser, plain.url)
        with serve() as server:
            for path in EXAMPLES:
                rate = statistics.median(_rate(browser, f"{server.url}/{path}")[0] for _ in range(3))
                row(
                    f"redraws a second, dragging ε on /{path}",
                    f"{rate:.0f}",
                    f"plain, {plain_rate:.0f}",
                    "",
                    35,
                    verdict(rate >= 35),
                )
            race("arrow key to paint", _key(browser, f"{server.url}/darwin"), plain_key, "plain", 4)
        runs = [
            (hand.first_chart_seconds(browser, "darwin"), hand.first_chart_seconds(browser, "", *PLAIN_FLAGS, **PLAIN))
            for _ in range(5)
        ]
    for part, work in enumerate(
        ("first chart, from the command", "first chart, from opening the page on a fresh server")
    ):
        race(work, *(statistics.median(run[who][part] for run in runs) for who in (0, 1)), "plain", 2)
    ours, peer = (duration(statistics.median(run[who][2] for run in runs)) for who in (0, 1))
    row("of which, until Streamlit shows a slider", ours, f"plain, {peer}", "", "", "")


def _views():
    """Every page, and every part of a page that has sliders of its own."""
    yield from ("", *EXAMPLES[:-1], "darwin?nu1=20", "lower-bounds", "long-run")  # s₁ does nothing while ν₁ is 0
    for slug in ("theorems", "bayes-factors"):
        top = PUBLIC[slug].controls[0]
        yield from (f"{slug}?{top.name}={option}" for option in top.options)
    yield from ("theorems?prior=t", "plan", "plan?doubt=0.2&rule=bayes-factor", "many-tests?width=set")
    yield from ("your-data", "your-data?stated=range&units=own", "your-data?summary=proportion&successes=16&trials=20")


def every_slider():
    section("Every slider, folded ones too", "page", "sliders", "median redraws a second", "slowest", "target 20")
    with chromium() as browser, serve() as server:
        for path in _views():
            page = hand.open_page(browser, f"{server.url}/{path}")
            shown = page.locator(".stSlider").count()
            if (more := page.get_by_text("More settings", exact=True)).count():
                more.click()
                page.wait_for_timeout(900)
            count = page.locator(".stSlider").count()
            page.close()
            rates = [_rate(browser, f"{server.url}/{path}", i, i >= shown) for i in range(count)]
            slowest, label = min(rates)
            middle = statistics.median(rate for rate, _ in rates)
            row(f"/{path}", count, f"{middle:.0f}", f"{slowest:.0f} ({label})", verdict(slowest >= 20))
