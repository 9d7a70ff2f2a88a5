"""Simulated users who speak Streamlit's websocket protocol, against a server started here on loopback."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field

import aiohttp
import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from pointnull_ui.views.darwin import PAGE

SLIDERS = [control for control in PAGE.controls if control.place == "side" and hasattr(control, "stops")]
PATIENCE = 10  # seconds, after which a release counts as an error


@dataclass
class Tally:
    releases: list = field(default_factory=list)
    previews: int = 0
    dragged: float = 0  # seconds, over all users
    errors: list = field(default_factory=list)

    @property
    def p95_ms(self):
        return 1000 * np.percentile(self.releases, 95) if self.releases and not self.errors else np.inf


class User:
    def __init__(self, http, socket, url, page, tally, rng):
        self.page = page
        self.http, self.socket, self.url, self.tally, self.rng = http, socket, url, tally, rng
        self.widgets, self.fragment, self.page_hash = {}, "", ""
        self.settings = {slider.name: slider.default for slider in SLIDERS}
        self.not_before = 0.0

    async def run(self, query=""):
        """Ask for a rerun, and wait until all of it has arrived."""
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self.page, query
        state.page_script_hash, state.fragment_id = self.page_hash, self.fragment
        for slider in SLIDERS:
            if widget := self.widgets.get(slider.label):
                state.widget_states.widgets.add(id=widget).string_array_value.data.append(self.settings[slider.name])
        await self.socket.send_bytes(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.receive_bytes(timeout=PATIENCE))
            element = reply.delta.new_element
            if reply.HasField("navigation"):
                self.page_hash = reply.navigation.page_script_hash
            elif element.HasField("slider"):
                self.widgets[element.slider.label], self.fragment = element.slider.id, reply.delta.fragment_id
            elif element.HasField("exception"):
                raise RuntimeError("the page raised an exception")
            elif reply.HasField("script_finished") and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                return

    async def drag(self, slider, seconds):
        """Ask for previews at up to 40 a second, waiting as the server says, as the page's script does."""
        end, rest = time.perf_counter() + seconds, dict(self.settings)
        self.tally.dragged += seconds
        while (start := max(time.perf_counter(), self.not_before)) < end:
            await asyncio.sleep(start - time.perf_counter())
            moved = rest | {slider.name: self.rng.choice(slider.options)}
            body = json.dumps({"page": "darwin", "settings": moved, "rest": rest, "charts": ["main", "matching"]})
            headers = {"X-Client": str(id(self))}
            async with self.http.post(f"{self.url}/live/preview", data=body, headers=headers) as reply:
                await reply.read()
                if reply.status not in (200, 429):
                    raise RuntimeError(f"a preview got {reply.status}")
                self.tally.previews += reply.ok
                self.not_before = start + max(int(reply.headers["X-Pause"]) / 1000, 0.025) + 0.25 * (not reply.ok)

    async def work(self, until, dragging, counted_from=0.0):
        beat = time.perf_counter() + self.rng.random()
        while beat < until and time.perf_counter() < until:
            slider = self.rng.choice(SLIDERS)
            await asyncio.sleep(beat - time.perf_counter())
            # The release does not wait for a preview that is still on its way.
            preview = asyncio.create_task(self.drag(slider, 0.5 * dragging))
            await asyncio.sleep(0.5 * dragging)
            self.settings[slider.name] = self.rng.choice(slider.options)
            sent = time.perf_counter()
            await self.run()
            if sent > counted_from:
                self.tally.releases.append(time.perf_counter() - sent)
            await preview
            beat += 1


async def _visit(url, page, tally, rng, until, dragging, counted_from=0.0, query=""):
    try:
        async with (
            aiohttp.ClientSession(auto_decompress=False) as http,
            http.ws_connect(f"{url}/_stcore/stream", protocols=["streamlit"]) as socket,
        ):
            user = User(http, socket, url, page, tally, rng)
            await user.run(query)
            await user.work(until, dragging, counted_from)
    except (aiohttp.ClientError, TimeoutError, RuntimeError, TypeError) as error:
        tally.errors.append(repr(error))


def hall(server, users, dragging=False, seconds=10, page="darwin", arrival=8):
    """Each user releases a random Darwin slider at a random stop once a second, timed once all have arrived."""

    async def all_of_them():
        tally, start = Tally(), time.perf_counter()

        settled = start + arrival + 1

        async def one(i):
            await asyncio.sleep(arrival * i / users)
            rng = random.Random(f"{users} {i}")
            await _visit(server.url, page, tally, rng, settled + seconds, dragging, settled)

        await asyncio.gather(*map(one, range(users)))
        return tally

    return asyncio.run(all_of_them())


def capacity(server, steps, **options):
    """The most users, among `steps`, whose releases have a p95 under 250 ms; and the tally at each step."""
    most, tallies = 0, {}
    for users in steps:
        tallies[users] = hall(server, users, **options)
        if tallies[users].p95_ms >= 250:
            break
        most = users
    return most, tallies


def coming_and_going(server, users, seconds):
    """Users who stay 10 to 50 s, each arriving on a link with values that nobody has used before."""

    async def all_of_them():
        tally, end = Tally(), time.perf_counter() + seconds

        async def seat(i):
            rng = random.Random(i)
            await asyncio.sleep(3 * rng.random())
            while (now := time.perf_counter()) < end - 2 and len(tally.errors) < 100:
                query = f"p_low={rng.uniform(1e-4, 0.01)}&p_high={rng.uniform(0.02, 0.3)}"
                until = min(now + rng.uniform(10, 50), end)
                await _visit(server.url, "darwin", tally, rng, until, rng.random() < 0.5, query=query)

        await asyncio.gather(*map(seat, range(users)))
        return tally

    return asyncio.run(all_of_them())
