"""A lecture hall on one process, and ten minutes of coming and going."""

import threading
import time
from contextlib import contextmanager

import psutil

from tests.harness import serve

from . import crowd
from .pages import PLAIN, PLAIN_FLAGS
from .report import row, section, verdict


@contextmanager
def watching_memory(process):
    """Yields a list that fills with the process's resident megabytes, twenty times a second."""
    samples, stop, watched = [], threading.Event(), psutil.Process(process.pid)

    def watch():
        while not stop.wait(0.05):
            samples.append(watched.memory_info().rss / 1e6)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield samples
    finally:
        stop.set()
        thread.join()


def lecture_hall():
    section("Users on one process, at a p95 under 250 ms")
    peers = []
    for flags in ((), ("--runner.postScriptGC=false",)):
        with serve(*PLAIN_FLAGS, *flags, **PLAIN) as plain:
            crowd.hall(plain, 1, seconds=1, arrival=0, page="")
            peers.append(crowd.capacity(plain, (5, 10, 15, 20, 40, 60, 70, 80, 100), page="")[0])
    peer = f"plain, {peers[0]}; {peers[1]} with its post-run collection off"
    for dragging, target, steps in (
        (False, 100, (80, 100, 120, 130, 140, 160)),
        (True, 60, (10, 30, 60, 80, 100, 120)),
    ):
        with serve() as server:
            crowd.hall(server, 1, seconds=1, arrival=0)
            most, tallies = crowd.capacity(server, steps, dragging=dragging)
        work = (
            "each also dragging for half of every second"
            if dragging
            else "each releasing a Darwin slider once a second"
        )
        ratio = f"{most / max(peers[0], 1):.3g}×" * (not dragging)
        row(work, most, "plain has no previews" if dragging else peer, ratio, target, verdict(most >= target))
    section("As the dragging crowd grows", "users", "p95 of a release", "previews a second of dragging", "errors")
    for users, tally in tallies.items():
        row(users, f"{tally.p95_ms:.0f} ms", f"{tally.previews / max(tally.dragged, 1):.1f}", len(tally.errors))


def endurance(minutes=10):
    section(
        f"{minutes} minutes at 50 users",
        "releases",
        "errors",
        "p95",
        "peak MB in each minute",
        "target: level, under 600",
    )
    with serve() as server, watching_memory(server) as memory:
        tally = crowd.coming_and_going(server, 50, 60 * minutes)
        time.sleep(0.1)
    size = len(memory) // minutes
    peaks = [round(max(memory[i * size : (i + 1) * size])) for i in range(minutes)]
    level = peaks[-1] < min(600, 1.05 * peaks[-4]) and not tally.errors
    row(len(tally.releases), len(tally.errors), f"{tally.p95_ms:.0f} ms", " ".join(map(str, peaks)), verdict(level))
