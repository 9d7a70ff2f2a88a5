"""What the hand feels, in Chromium: redraws during a drag, key to paint, and the first chart."""

import statistics
import time

from tests.harness import grab, serve

SCREEN = {"width": 1366, "height": 768}
CHART = ".js-plotly-plot .scatterlayer .trace"

# A redraw is an animation frame in which a chart's own SVG differs from the frame before.
WATCH = """() => {
  const drawn = () => [...document.querySelectorAll(".js-plotly-plot .cartesianlayer")].map(n => n.innerHTML).join();
  let last = drawn(), touched = false;
  window.redraws = [];
  if (window.watching) return;
  window.watching = true;
  new MutationObserver(() => { touched = true; })
    .observe(document.body, { subtree: true, attributeFilter: ["d", "transform", "href"], childList: true });
  addEventListener("keydown", event => { window.pressed = event.timeStamp; }, true);
  const tick = () => {
    if (touched) {
      touched = false;
      const now = drawn();
      if (now && now !== last) setTimeout(() => window.redraws.push(performance.now()));  // after the paint
      last = now;
    }
    requestAnimationFrame(tick);
  };
  tick();
}"""


def open_page(browser, url):
    page = browser.new_page(viewport=SCREEN)
    page.goto(url)
    page.wait_for_selector(CHART, state="attached")
    page.wait_for_timeout(900)
    return page


def redraws_a_second(page, slider, seconds=2.0):
    """Sweep a slider to and fro with the button held, a pointer event every 60th of a second."""
    left, right, x, y = grab(page, slider)
    page.evaluate(WATCH)
    x = min(max(x, left), right)
    step, start = (right - left) / 110, time.perf_counter()
    step *= 1 if x < (left + right) / 2 else -1
    moves = 0
    while (spent := time.perf_counter() - start) < seconds:
        time.sleep(max(moves / 60 - spent, 0))
        step *= 1 if left <= x + step <= right else -1
        x, moves = x + step, moves + 1
        page.mouse.move(x, y)
    count = page.evaluate("window.redraws.length")
    page.mouse.up()
    page.wait_for_timeout(500)
    return count / spent


def key_to_paint_ms(page, slider, presses=15):
    slider.locator("input[type=range]").focus()
    delays = []
    for _ in range(presses):
        page.evaluate(WATCH)
        page.keyboard.press("ArrowRight")
        page.wait_for_function("window.redraws.length")
        delays.append(page.evaluate("window.redraws[0] - window.pressed"))
        page.wait_for_timeout(600)
    return statistics.median(delays)


def first_chart_seconds(browser, path, *flags, **options):
    """From the command to the first chart; from asking for the page to that; and to the first slider."""
    page = browser.new_page(viewport=SCREEN)
    launched = time.perf_counter()
    with serve(*flags, **options) as server:
        asked = time.perf_counter()
        page.goto(f"{server.url}/{path}", wait_until="commit")
        page.wait_for_function("document.querySelector('.stSlider')")
        sliders = time.perf_counter()
        page.wait_for_function("selector => document.querySelector(selector)", arg=CHART)
        drawn = time.perf_counter()
        page.close()
    return drawn - launched, drawn - asked, sliders - asked
