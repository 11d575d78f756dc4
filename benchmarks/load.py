"""Twenty viewers on one shared server, on loopback: moving sliders, training, and leaving in the middle of a run.

A viewer speaks Streamlit's own protocol, with no browser, so a latency here is the server's share of it.
"""

import asyncio
import os
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from pages.ui.training import POLL_SECONDS

from .browser import Row
from .harness import serve

VIEWERS, SECONDS = 20, int(os.environ.get("YONGLIN_LOAD_SECONDS", 600))
CLOSED_FORM = ("", "hopfield", "lake", "contraction", "ads", "escape")
TRAINING = ("window", "intervene", "scratchpad", "layers", "induction", "optimizers")


@dataclass
class Log:
    latencies: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)
    finished: int = 0
    left: int = 0


class Visit:
    def __init__(self, socket: ClientConnection, page: str, query: str, log: Log) -> None:
        self.socket, self.log, self.message = socket, log, BackMsg()
        self.state = self.message.rerun_script
        self.state.page_name, self.state.query_string = page, query
        self.slider: tuple[str, Sequence[str | float]] | None = None
        self.polled = ""  # the fragment that asks to be run again, while a model trains

    async def run(self) -> None:
        """Ask for a run, and read until it has ended."""
        self.polled = ""
        await self.socket.send(self.message.SerializeToString())
        while True:
            data = await asyncio.wait_for(self.socket.recv(decode=False), 60)
            reply = ForwardMsg.FromString(data)
            kind, element = reply.WhichOneof("type"), reply.delta.new_element
            if reply.metadata.cacheable and reply.hash not in self.state.cached_message_hashes:
                self.state.cached_message_hashes.append(reply.hash)
            if element.button.label == "Cancel":
                self.polled = reply.delta.fragment_id
            elif kind == "page_info_changed":
                self.state.query_string = reply.page_info_changed.query_string
            elif kind == "navigation":
                self.state.page_script_hash = reply.navigation.page_script_hash
            elif kind == "script_finished" and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return
            elif element.HasField("exception") or (
                element.HasField("alert") and element.alert.format == element.alert.ERROR
            ):
                self.log.errors.append(element.exception.message or element.alert.body)
            elif element.HasField("slider") and not self.slider:
                slider = element.slider
                self.state.fragment_id = reply.delta.fragment_id
                self.slider = slider.id, list(slider.options) or np.arange(slider.min, slider.max, slider.step).tolist()

    async def move_slider(self, rng: random.Random) -> None:
        assert self.slider
        self.state.widget_states.Clear()
        widget, value = self.state.widget_states.widgets.add(id=self.slider[0]), rng.choice(self.slider[1])
        if isinstance(value, str):
            widget.string_array_value.data.append(value)
        else:
            widget.double_array_value.data.append(value)
        started = time.perf_counter()
        await self.run()
        self.log.latencies.append(time.perf_counter() - started)

    async def watch_training(self, patience: float) -> None:
        deadline = time.monotonic() + patience
        while self.polled and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
            self.state.fragment_id, self.state.is_auto_rerun = self.polled, True
            await self.run()
        self.log.left, self.log.finished = self.log.left + bool(self.polled), self.log.finished + (not self.polled)


async def _viewer(url: str, rng: random.Random, log: Log, until: float) -> None:
    """Three visits in ten are to a training page, half of those with a seed that nobody else has."""
    while time.monotonic() < until:
        await asyncio.sleep(rng.uniform(0, 6))
        trains = rng.random() < 0.3
        query = f"seed={rng.randrange(10**6)}" if trains and rng.random() < 0.5 else ""
        try:
            async with connect(f"{url.replace('http', 'ws')}/_stcore/stream", max_size=None, proxy=None) as socket:
                visit = Visit(socket, rng.choice(TRAINING if trains else CLOSED_FORM), query, log)
                await visit.run()
                if trains:
                    await visit.watch_training(rng.choice([3, 40]))
                for _ in range(0 if trains else 8):
                    await asyncio.sleep(rng.uniform(1, 5))
                    await visit.move_slider(rng)
        except Exception as error:
            log.errors.append(repr(error))


async def _crowd(url: str, pid: int) -> Log:
    log, until = Log(), time.monotonic() + SECONDS
    viewers = asyncio.gather(*(_viewer(url, random.Random(index), log, until) for index in range(VIEWERS)))
    while time.monotonic() < until:
        log.memory.append(psutil.Process(pid).memory_info().rss / 1e6)
        await asyncio.sleep(1)
    await viewers
    return log


def crowd() -> Iterator[Row]:
    with serve() as server:
        log = asyncio.run(_crowd(server.url, server.pid))
    if not log.latencies:
        raise RuntimeError(f"no slider answered: {log.errors[:1]}")
    middle, late = np.percentile(log.latencies, [50, 95]) * 1000
    fifths = ", ".join(f"{part.mean():.0f}" for part in np.array_split(np.array(log.memory), 5))
    yield f"{VIEWERS} viewers for {SECONDS} s: errors", f"{len(log.errors)} {sorted(set(log.errors))[:3] or ''}", ""
    yield f"their {len(log.latencies)} slider moves", f"median {middle:.0f} ms, 95th percentile {late:.0f} ms", ""
    yield "their visits to training pages", f"{log.finished} saw the end, {log.left} left before it", ""
    yield "server memory", f"peak {max(log.memory):.0f} MB; by fifths of the time: {fifths} MB", ""
