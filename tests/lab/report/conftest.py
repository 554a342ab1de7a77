import asyncio
import os
import socket
import sys
import threading
from dataclasses import dataclass, replace

import numpy as np
import pytest
from amqtt.broker import Broker as Amqtt
from amqtt.plugins.base import BaseAuthPlugin
from paho.mqtt import client as paho

from arena.art import draw_play
from benchmarks.browser import eventually, find_browser, open_tab
from client import events
from client.agent import Attempt, Decision, Option, Outcome
from client.events.recorder import Recorder
from client.result import LevelResult, Result
from client.round.drag import drag_for
from lab.levels.site import Site
from planner.ber.targets import Targets
from protocol.messages import RoundInfo
from vision.sight import Sight
from world.flight import Shot
from world.scene import Bird, Material, Page

PASSWORD = "s3cret/@#word"
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="session")
def happenings():
    """An attempt given up after a shot like ber's and one like a search's, and a win by a bare shot."""
    site = Site()
    site.put("1x8", 20, 0, Material.WOOD, upright=True)
    site.put("large pig", 25, 0)
    scene = site.scene([Bird.RED] * 2)
    targets = Targets(scene)
    at_nodes = [Option(it.shot, 1000 * n, it) for n, it in enumerate(targets.candidates(Bird.RED)[:2], 1)]
    free = [
        Option(Shot(0.3), np.float32(9000), None, 20_000, 0.1),
        Option(Shot(1.2, 1), 4000, None, 31_000, 0.75),
    ]
    decisions = [
        Decision(at_nodes[1].shot, at_nodes[1], tuple(at_nodes), targets.tree),
        Decision(free[1].shot, free[1], (*free, Option(Shot(0.5), float("nan"))), reason=MARKUP),
        Decision(at_nodes[1].shot),
    ]
    saw = events.Saw(draw_play(scene, 0), Sight(Page.PLAYING, 0, scene))
    outcomes = [Outcome(1, scene, it, 1500, scene, ((250, 300), (260, 296))) for it in decisions]

    def shot(outcome):
        fired = events.Shot(drag_for(outcome.shot, scene), False)
        return [events.Considered(outcome.decision), fired, saw, events.Scored(outcome)]

    return [
        *(events.Connected(RoundInfo(1, 1, 2)), events.Started((0, 0)), events.Loaded(1, (0, 0)), saw),
        *(*shot(outcomes[0]), events.Failed("a hiccup"), *shot(outcomes[1])),
        events.Ended(1, Attempt(tuple(outcomes[:2]), False, 0), events.Ending.GIVEN_UP),
        *(events.Loaded(2, (0, 0)), saw, *shot(replace(outcomes[2], points=5200))),
        events.Ended(2, Attempt((outcomes[2],), True, 15_200)),
        events.Finished(Result((LevelResult(1, 0, 1, 2), LevelResult(2, 15_200, 1, 1)), 60), True),
    ]


@pytest.fixture
def recording(tmp_path, happenings):
    with Recorder(tmp_path / "round") as recorder:
        for seconds, event in enumerate(happenings):
            recorder(seconds, event)
    return tmp_path / "round" / "round1.jsonl"


@pytest.fixture
def run(run_main, capsys):
    """Gives the error, if any, and all that was printed."""
    return lambda *arguments: (run_main(*arguments) or None, "".join(capsys.readouterr()))


@pytest.fixture(scope="session")
def browser_tab():
    if not (program := find_browser()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install Chrome, Chromium or Edge")
    with open_tab(program) as tab:
        yield tab


@pytest.fixture
def tab(browser_tab):
    browser_tab.requests.clear()
    browser_tab.errors.clear()
    yield browser_tab
    browser_tab.open("about:blank")


class Login(BaseAuthPlugin):
    """Admits the user `team` by the password, and anyone who gives no name."""

    async def authenticate(self, *, session):
        return not session.username or (session.username, session.password) == ("team", PASSWORD)

    @dataclass
    class Config:
        pass


class LocalBroker:
    password = PASSWORD

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as plain, socket.create_server(("127.0.0.1", 0)) as tls:
            self.port, self.tls_port = plain.getsockname()[1], tls.getsockname()[1]
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._thread, self._clients = None, []

    def start(self, certificate=None):
        listeners = {"default": {"bind": f"127.0.0.1:{self.port}"}}
        if certificate:
            files = {"certfile": str(certificate), "keyfile": str(certificate)}
            listeners["tls"] = {"bind": f"127.0.0.1:{self.tls_port}", "ssl": True, **files}
        started = threading.Event()

        async def serve():
            broker = Amqtt({"listeners": listeners, "plugins": {"local_broker_login.Login": {}}})
            await broker.start()
            stopping, loop = asyncio.Event(), asyncio.get_running_loop()
            self._stop = lambda: loop.call_soon_threadsafe(stopping.set)
            started.set()
            await stopping.wait()
            await broker.shutdown()

        self._thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
        self._thread.start()
        eventually(started.is_set)

    def stop(self):
        """It forgets all."""
        while self._clients:
            self._clients.pop().disconnect()
        if self._thread:
            self._stop()
            self._thread.join()
        self._thread = None

    def client(self):
        client = paho.Client(paho.CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
        client.connect("127.0.0.1", self.port)
        client.loop_start()
        self._clients.append(client)
        return client

    def listen(self):
        """The payloads by topic, from now on and retained."""
        heard, subscribed, client = {}, threading.Event(), self.client()
        client.on_message = lambda _, __, it: heard.setdefault(it.topic, []).append(it.payload.decode())
        client.on_subscribe = lambda *_: subscribed.set()
        client.subscribe("#", 1)
        eventually(subscribed.is_set)
        return heard


@pytest.fixture
def broker(monkeypatch):
    """A real one, not yet started."""
    monkeypatch.setitem(sys.modules, "local_broker_login", sys.modules[__name__])  # amqtt imports it by name
    broker = LocalBroker()
    yield broker
    broker.stop()
