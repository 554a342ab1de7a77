"""Every command, option, setting and JSON key that the release's docs name."""

import asyncio
import base64
import json
import re
import socket
import threading
from collections import defaultdict
from pathlib import Path

import pytest
from amqtt.broker import Broker
from amqtt.client import MQTTClient

ROUND = "agent thinking cores aim record record-mb mqtt mqtt-ca mqtt-name safe-shots verbose json"
# With the default, where the docs give one.
OPTIONS = {
    "play": f"host port=2004 team {ROUND}",
    "qualify": f"levels=starter minutes=30 seed {ROUND}",
    "serve": "host=127.0.0.1 port=2004 levels=starter minutes=30 seed teams round best realtime variation",
    "tournament": """agent rival levels=competition minutes=30 rounds seed bracket thinking=inf patience=120
        cores cores-each cluster out variation json""",
    "levels import": "out json",
    "levels generate": "out difficulty=competition count=8 seed=0 cores json",
    "levels show": "out json",
    "doctor": "agent=search record json",
    "replay": "agent=search thinking out json",
    "report": "out attempt",
    "watch": "mqtt mqtt-ca host=127.0.0.1 port=8004",
    "see": "out json",
    "predict": "model rollouts=24 cores json",
    "train": "from local-shots matches cluster blank seed out cores json",
}
EVENTS = {
    "recording": "version",
    "connected": "seconds round minutes levels",
    "started": "seconds scores",
    "loaded": "seconds level scores",
    "saw": "seconds picture page score problem birds pigs blocks scene",
    "considered": "seconds shot reason options tree",
    "shot": "seconds x y dx dy tap_ms safe",
    "scored": "seconds id points trail",
    "cleared": "seconds level",
    "ended": "seconds level won score shots ending",
    "finished": "seconds total levels game_seconds",
    "failed": "seconds reason",
}
LEVEL = "name birds pigs tnt blocks difficulty deception solution_shots"
OPENING = "recording/round1-0001.png"
TELLING_AGENT = """
from fowlplay import BerAgent, Decision, Option

class Telling(BerAgent):
    def shoot(self, turn):
        ber = super().shoot(turn)
        option = Option(ber.shot, 5000, candidate=ber.chosen.candidate, gain=900, clear_chance=0.5)
        return Decision(ber.shot, options=(option,), chosen=option, tree=ber.tree, reason="why not")

    def next_level(self, standings, seconds_left):
        raise RuntimeError
"""


def lacks(found, keys):
    return set(keys.split()) - found.keys()


def options_of(name):
    return dict(it.partition("=")[::2] for it in OPTIONS[name].split())


@pytest.mark.parametrize("name", OPTIONS)
def test_options_and_their_defaults(command, name):
    entries = re.split(r"\n  (?:-\w, )?--", command(f"{name} --help").out)[1:]
    helps = {re.match(r"[\w-]+", it)[0]: " ".join(it.split()) for it in entries}
    assert "settings" in helps
    for option, default in options_of(name).items():
        assert option in helps
        assert not default or re.search(rf"default: {default}[];]", helps[option])


def test_every_option_is_a_setting(command, monkeypatch):
    """An unknown key would end the command, and an unknown variable be warned of."""
    names = [name for name in OPTIONS if name != "levels show"]
    keys = [f"{name.replace(' ', '-')}.{option}" for name in names for option in options_of(name)]
    keys += {option for name in names for option in options_of(name)} - {"out", "json"}
    Path("all.toml").write_text("".join(f"{key} = '1'\n" for key in keys))
    for key in keys:
        monkeypatch.setenv("FOWLPLAY_" + re.sub(r"\W", "_", key).upper(), "1")
    monkeypatch.setenv("FOWLPLAY_MQTT_PASSWORD", "secret")
    assert command("levels show levels --settings all.toml").err == ""


def test_the_order_of_settings(command, monkeypatch):
    def is_json(line=""):
        return command(f"levels show samples/one-pig.json {line}").out.startswith("{")

    assert not is_json("--settings samples/settings.toml")
    monkeypatch.setenv("FOWLPLAY_SETTINGS", "mine.toml")
    Path("mine.toml").write_text("json = true")
    assert is_json()
    Path("mine.toml").write_text("json = true\n[levels-show]\njson = false")
    assert not is_json()
    monkeypatch.setenv("FOWLPLAY_JSON", "true")
    assert is_json()
    monkeypatch.setenv("FOWLPLAY_LEVELS_SHOW_JSON", "false")
    assert not is_json()
    assert is_json("--json")


def test_a_mistake_ends_with_one_line(run_main):
    assert re.fullmatch(r"fowlplay: .*nowhere.*", run_main("see", "nowhere.png"))


@pytest.fixture
def published():
    """Runs a command beside a broker, and gives its output and the messages by topic."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    messages, listening = defaultdict(list), threading.Event()

    async def listen():
        plugins = {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}}
        broker = Broker({"listeners": {"default": {"bind": address}}, "plugins": plugins})
        await broker.start()
        client = MQTTClient()
        await client.connect(f"mqtt://{address}")
        await client.subscribe([("#", 1)])
        listening.set()
        while b"offline" not in messages["fowlplay/mine/status"]:
            message = await client.deliver_message()
            messages[message.topic].append(bytes(message.data))
        await client.disconnect()
        await broker.shutdown()

    thread = threading.Thread(target=asyncio.run, args=[listen()], daemon=True)
    thread.start()
    assert listening.wait(60)

    def published(run, line):
        output = run(f"{line} --mqtt mqtt://{address} --mqtt-name mine")
        thread.join(60)
        return output, messages

    return published


def test_the_keys_of_a_result_a_new_recording_and_the_telemetry(json_of, published):
    Path("telling.py").write_text(TELLING_AGENT)
    line = "qualify --levels levels/1-open.json --minutes 1 --seed 1 --agent telling.py:Telling --record new"
    [result], messages = published(json_of, line)
    assert not lacks(result, "total levels game_seconds")
    assert not lacks(result["levels"][0], "level best attempts shots")
    lines = [json.loads(it) for it in Path("new/round1.jsonl").read_text().splitlines()]
    first = {line["event"]: line for line in reversed(lines)}
    assert {name: lacks(first[name], keys) for name, keys in EVENTS.items()} == {it: set() for it in EVENTS}
    scene, decision = first["saw"]["scene"], first["considered"]
    assert Path("new", first["saw"]["picture"]).is_file()
    assert scene["camera"] == pytest.approx([10.83, 187, 384.5], rel=0.01)
    assert not lacks(scene, "pivot bird hills bodies")
    assert not lacks(scene["bodies"][0], "material form outline")
    assert not lacks(decision["shot"], "angle tap power")
    assert not lacks(
        decision["options"][0], "angle tap power expected_points chosen node kind point features"
    )
    assert not lacks(decision["options"][0], "gain clear_chance")
    assert not lacks(decision["tree"][0], "kind box parents")

    assert messages["fowlplay/mine/status"] == [b"online", b"offline"]
    scores = json.loads(messages["fowlplay/mine/scores"][-1])
    assert not lacks(scores, "total scores level seconds version run")
    sent = [json.loads(it) for it in messages["fowlplay/mine/events"]]
    assert [it["event"] for it in sent] == [it["event"] for it in lines[1:]]
    assert [it["number"] for it in sent] == list(range(1, len(lines)))
    saw = next(it for it in sent if it["event"] == "saw")
    assert not lacks(saw, EVENTS["saw"].replace("picture", "webp version run"))
    assert base64.b64decode(saw["webp"])[8:12] == b"WEBP"


def test_see(json_of):
    [line] = json_of(f"see {OPENING} --out drawn")
    assert not lacks(line, "picture page score birds pigs tnt blocks hills trail ms")
    assert len(list(Path("drawn").iterdir())) == 1


@pytest.mark.parametrize("agent", ["search --thinking 0.05", "naive --aim fitted", "fowlplay:BerAgent"])
def test_replay(json_of, agent):
    [line] = json_of(f"replay {OPENING} --agent {agent} --out drawn")
    assert (line["picture"], line["recorded"]) == (str(Path(OPENING)), None)
    assert not lacks(line["shot"], "x y dx dy tap_ms")
    assert len(list(Path("drawn").iterdir())) == 1


def test_predict_and_train_from_a_table(json_of):
    row = f"{OPENING},187,335,-993,111,0,6460,recording/round1-0002.png"
    Path("shots.csv").write_text(f"before,x,y,dx,dy,tap_ms,points,after\n{row}\n")
    [line] = json_of("predict shots.csv --rollouts 4 --cores 1")
    assert not lacks(line, "row points path spread simulated_points pigs_left kill_chance clear_chance")
    assert line["simulated_points"] > 5000
    assert not lacks(json_of("predict shots.csv --model ber --cores 1")[0], "row points path")
    [line] = json_of("train --blank --from shots.csv --seed 1 --cores 1 --out fitted")
    assert not lacks(line, "folder new_shots shots matches refitted_constants")
    assert line["new_shots"] == 1
    assert {"weights.npz", "physics.json"} <= {it.name for it in Path("fitted").iterdir()}


def test_doctor(run_main, capsys):
    run_main("doctor", "--agent", "naive", "--json")  # its status depends on the machine
    checks = [json.loads(it) for it in capsys.readouterr().out.splitlines()]
    assert checks
    assert not any(lacks(it, "check ok detail") for it in checks)


@pytest.mark.parametrize(("name", "count"), [("starter", 8), ("easy", 24), ("competition", 24)])
def test_the_bundled_levels(json_of, name, count):
    levels = json_of(f"levels show {name}")
    assert [it["level"] for it in levels] == list(range(1, count + 1))
    assert not lacks(levels[0], LEVEL)


def test_levels_import(json_of, run_main, capsys):
    [line] = json_of(f"levels import {OPENING} --out new")
    assert Path(line["source"]) == Path(OPENING)
    assert json_of("levels show", line["level"])[0]["birds"] == ["red"] * 3
    assert run_main("levels", "import", "recording/round1-0002.png", "--out", "new", "--json")
    assert not lacks(json.loads(capsys.readouterr().out), "source error")


def test_levels_generate(json_of):
    [line] = json_of("levels generate --difficulty easy --count 1 --seed 3 --cores 1 --out new")
    assert not lacks(line, LEVEL)
    assert len(json.loads(Path(line["level"]).read_text())["solution"]) == line["solution_shots"]


def test_tournament(json_of):
    [line] = json_of("tournament --agent naive --levels levels/1-open.json --minutes 1 --cores 1 --out kept")
    assert all("naive" in line[key] for key in ("totals", "intervals", "scores", "shots"))
    assert not lacks(line, "troubles levels winner cores_each folder")
    assert line["totals"]["naive"] == line["scores"]["naive"][0][0]
    assert json.loads(Path("kept/results.json").read_text()) == line
    assert Path("kept/chart.png").is_file()
