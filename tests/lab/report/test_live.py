import asyncio
import contextlib
import gc
import http.client
import json
import socket
import subprocess
import sys
import threading
import traceback
from urllib.parse import quote

import pytest
import trustme

from arena.level_files import add_level
from benchmarks.browser import eventually
from client import events
from client.events import telemetry
from client.events.broker import Broker, new_loop, run_on
from client.events.encoding import as_json, record_of
from client.events.telemetry import Telemetry
from lab.report import live
from lab.report.dashboard import MOST_AGENTS, MOST_SHOTS, Dashboard
from world.errors import InputError

ODD_NAME = "<img src=x>/+#"


def last(heard, topic):
    return heard.get(topic, [None])[-1]


@contextlib.contextmanager
def watching(url):
    loop, ports, tasks = new_loop(), [], []

    async def serve():
        tasks.append(asyncio.current_task())
        with contextlib.suppress(asyncio.CancelledError):
            await live.watch(Broker.at(url), "127.0.0.1", 0, ports.append)

    thread = threading.Thread(target=run_on, args=(loop, serve()), daemon=True)
    thread.start()
    try:
        yield eventually(lambda: ports)[0]
    finally:
        loop.call_soon_threadsafe(tasks[0].cancel)
        thread.join()


def get(port, path, host="localhost"):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers={"Host": host})
        reply = connection.getresponse()
        return reply.status, reply.read()


def test_a_round_is_published_over_tls_as_it_is_recorded(run, broker, lone_pig, tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "broker.pem")
    broker.start(tmp_path / "broker.pem")
    heard, url = broker.listen(), f"mqtts://team@127.0.0.1:{broker.tls_port}/cup/a+b"
    monkeypatch.setenv("FOWLPLAY_MQTT_PASSWORD", broker.password)
    assert "certificate verify failed" in run("watch", "--mqtt", url, "--port", 0)[0]

    add_level(lone_pig, tmp_path / "level.json")
    round_ = (
        "--agent",
        "naive",
        "--levels",
        "level.json",
        "--minutes",
        1,
        "--safe-shots",
        "--record",
        "round",
    )
    error, printed = run("qualify", *round_, "-v", "--mqtt", url, "--mqtt-ca", "ca.pem", "--mqtt-name", "a/#")
    topic = "cup/a%2Bb/a%2F%23"
    eventually(lambda: last(heard, f"{topic}/status") == "offline")
    text = (tmp_path / "round/round1.jsonl").read_text()
    recorded = [json.loads(line) for line in text.splitlines()[1:]]
    published = [json.loads(it) for it in heard[f"{topic}/events"]]
    own = {"picture", "webp", "version", "run", "number"}
    shared = [[{key: it[key] for key in it.keys() - own} for it in side] for side in (recorded, published)]
    assert error is None
    assert shared[0] == shared[1]
    assert "s3cret" not in printed + text + str(heard)
    late = broker.listen()
    assert json.loads(eventually(lambda: last(late, f"{topic}/scores")))["total"] == recorded[-1]["total"] > 0


def test_an_agent_that_is_killed_leaves_its_will(broker):
    broker.start()
    heard = broker.listen()
    url = broker.url.replace("//", f"//team:{quote(broker.password, safe='')}@")
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        command = ["play", "--port", str(silent_server.getsockname()[1]), "--team", "7", "--agent", "naive"]
        program = [sys.executable, "-c", "from fowlplay.cli import main; main()"]
        with subprocess.Popen([*program, *command, "--mqtt", url]) as agent:
            try:
                eventually(lambda: last(heard, "fowlplay/naive-7/status") == "online")
            finally:
                agent.kill()
    eventually(lambda: len(heard["fowlplay/naive-7/status"]) > 1)
    assert heard["fowlplay/naive-7/status"] == ["online", "lost"]


def test_a_broker_that_comes_late_or_restarts_is_told_how_things_stand(broker):
    with Telemetry(Broker.at(broker.url), "a") as listener:
        listener(5, events.Loaded(2, (700, 0)))
        for _ in range(2):
            broker.start()
            heard = broker.listen()
            assert json.loads(eventually(lambda: last(heard, "fowlplay/a/scores")))["total"] == 700  # noqa: B023
            assert eventually(lambda: last(heard, "fowlplay/a/status")) == "online"  # noqa: B023
            broker.stop()


def test_a_broker_that_keeps_going_down_causes_no_traceback(caplog, monkeypatch):
    for pause in ("_FIRST_PAUSE", "_LONGEST_PAUSE"):
        monkeypatch.setattr(f"client.events.broker.{pause}", 0.001)
    accepted = b"\x20\x02\0\0"
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        with Telemetry(Broker.at(f"mqtt://127.0.0.1:{server.getsockname()[1]}"), "a"):
            for _ in range(20):
                with server.accept()[0] as caller:
                    caller.recv(1000)
                    caller.sendall(accepted)
            server.close()
    gc.collect()
    assert caplog.text == ""


def test_only_the_latest_events_wait_for_a_broker(broker, monkeypatch):
    monkeypatch.setattr(telemetry, "MOST_UNSENT", 3)
    monkeypatch.setattr("client.events.broker._FIRST_PAUSE", 60)
    with Telemetry(Broker.at(broker.url), "a") as listener:
        for number in range(50):
            listener(number, events.Failed(str(number)))
        eventually(lambda: listener._reconnector.trouble != "connecting")
        broker.start()
        heard = broker.listen()
    eventually(lambda: last(heard, "fowlplay/a/status") == "offline")
    assert [json.loads(it)["reason"] for it in heard["fowlplay/a/events"]] == ["47", "48", "49"]


def test_a_broker_that_never_answers_is_left_behind(happenings, monkeypatch):
    monkeypatch.setattr(telemetry, "_FAREWELL_SECONDS", 0.1)
    before = set(threading.enumerate())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        with Telemetry(Broker.at(f"mqtts://127.0.0.1:{silent.getsockname()[1]}"), "a") as listener:
            caller, _ = silent.accept()
            listener(0, happenings[0])
        with caller:
            assert {thread.daemon for thread in set(threading.enumerate()) - before} == {True}
    listener._thread.join()


@pytest.mark.parametrize(
    "url",
    [
        "http://team:s3cret@localhost",
        "team:s3cret@localhost",
        "mqtt://team:s3cret",
        "mqtt://team:12/s3cret@localhost",
        "mqtt://team:12#s3cret@localhost",
        "mqtt://team:12?s3cret@localhost",
        "mqtt://team:s3cret@[localhost",
        "mqtt://team:s3cret\udcff@localhost",
    ],
)
def test_a_mistyped_url_is_not_repeated(url):
    with pytest.raises(InputError, match="--mqtt must be") as refusal:
        Broker.at(url)
    assert "s3cret" not in "".join(traceback.format_exception(refusal.value))


def test_a_password_is_kept_but_not_shown():
    broker = Broker.at("mqtt://team:s3cret%2F%23@localhost")
    assert broker.password == "s3cret/#"
    assert "s3cret" not in f"{broker} {broker!r}"


def test_agents_are_watched_live(broker, happenings, tab):
    broker.start()
    address = Broker.at(broker.url)
    with watching(broker.url) as port, Telemetry(address, ODD_NAME) as odd:
        assert get(port, "/round", host="rebound.example")[0] == 403
        eventually(lambda: json.loads(get(port, "/round")[1])["agents"])
        broker.client().publish("fowlplay/junk/events", b"\xff{", qos=1).wait_for_publish()
        for seconds, event in enumerate(happenings[:8]):
            odd(seconds, event)
        tab.open(f"http://127.0.0.1:{port}/")
        tab.wait_for("byId('outcome').innerText.includes('1,500 points')")
        assert (tab.text("#name"), tab.count("#stage image"), tab.count("img")) == (ODD_NAME, 1, 0)

        with Telemetry(address, "second") as second:
            for seconds, event in enumerate(happenings):
                second(seconds, event)
        for seconds, event in enumerate(happenings[8:13], 8):
            odd(seconds, event)
        tab.wait_for(
            "byId('title').innerText.includes('shot 2 of 2') && byId('agents').innerText.includes('offline')"
        )
        assert "Ignored 1 message" in tab.text("#trouble")
        tab.value("byId('agent-1').click()")
        tab.wait_for("byId('outcome').innerText.includes('Won with 15,200')")
        assert tab.errors == []
        assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in tab.requests)


def written(seconds, event):
    return json.loads(as_json(record_of(seconds, event)))


def message(number, fields):
    return json.dumps(fields | {"version": 1, "run": "r", "number": number}).encode()


def test_junk_is_ignored_whichever_field_it_is_in(happenings):
    dashboard, sent = Dashboard(), 0
    for fields in (written(1, event) for event in happenings[:9] + happenings[-2:]):
        for key in fields:
            for junk in (None, -1, 1e308, float("nan"), "\ud800", [[]], {"bodies": 1}):
                sent += 1
                dashboard.take("a", "events", message(sent, fields | {key: junk}))
    for leaf in ("events", "scores", "status", "other"):
        for junk in (b"[" * 100_000, b"null", b"\0", b" " * 2_000_000):
            dashboard.take("b", leaf, junk)
    assert 16 < dashboard.ignored < sent
    assert [agent["name"] for agent in dashboard.view(None)["agents"]] == ["a"]


def test_the_dashboard_forgets_what_it_has_no_room_for():
    dashboard = Dashboard(part_bytes=10_000)
    for number in range(1, 2 * MOST_SHOTS):
        dashboard.take(
            "a", "events", message(number, {"event": "considered", "seconds": number, "options": []})
        )
    for number in range(2 * MOST_AGENTS):
        dashboard.take(f"idle {number}", "status", b"online")
    view = dashboard.view(None)
    assert len(view["agents"]) == MOST_AGENTS
    assert 0 < sum(len(attempt.steps) for attempt in view["story"]["attempts"]) <= MOST_SHOTS
    assert 0 < sum(map(len, dashboard.parts.values())) <= 10_000


def test_a_late_watcher_knows_the_level_and_takes_no_event_twice(happenings):
    dashboard = Dashboard()
    dashboard.take("a", "scores", message(0, {"seconds": 1, "level": 2, "scores": [9, 0]}))
    for _ in range(2):
        dashboard.take("a", "events", message(40, written(5, happenings[4])))
    (attempt,) = dashboard.view("a")["story"]["attempts"]
    assert (attempt.level, len(attempt.steps)) == (2, 1)
    dashboard.mark_all_lost()
    assert dashboard.view("a")["agents"] == [{"name": "a", "status": "lost", "total": 9}]
