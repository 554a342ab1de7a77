"""The exchanges recorded from the official server, played against the arena."""

import asyncio
import json
import struct
from dataclasses import replace

import pytest

from arena import game
from arena.round_state import Rules
from arena.server import Arena
from protocol import messages as m
from protocol.requests import encode_request
from world.scene import Bird

# Each is listed in docs/arena.md.
OTHER_RUNS = {"empty_connections", "main_menu_and_real_won_page", "unrecognised_picture", "build_2014_01"}
LEFT_OUT = {"load_when_game_needs_1.5_s", "load_when_game_needs_16_s"}
OTHER_SECONDS = {
    "restart_from_won_while_score_climbs_for_4_s",
    "silence_until_dropped",
    "current_level_sent_before_start",
    "fifth_agent",
    "configure_split_after_mid",
    "query_before_configure",
    "configure_after_stray_query",
}
RULES = {
    "basics": (21, Rules(None)),
    "shots": (8, Rules(30, round=3)),
    "outside_region_and_reset": (4, Rules(30)),
    "scores": (4, Rules(127)),
    "framing": (21, Rules(30)),
    "time_up": (4, Rules(1)),
    "time_up_on_won_page": (4, Rules(1)),
    "reconnect": (4, Rules(30, round=3)),
    "reconnect_without_time_limit": (4, Rules(None)),
    "four_agents": (21, Rules(30, round=3, teams=4)),
}
# The recording leaves out the requests that lead from one exchange to the next.
SET_UP = {
    "shots": {
        "shot_focus_x_601": "load 2",
        "state_won": "load 1, win",
        "my_scores_before_mid_43": "load 2",
        "configure_after_only_agent_dropped": "connect",
    },
    "outside_region_and_reset": {
        "fast_shot_outside_region": "join 1, load 2",
        "configure_after_reset": "leave, connect",
    },
    "scores": {
        "winning_fast_shot": "load 1",
        "state_won": "wait 25",
        "load_before_won_page_shows": "hit, wait 3",
        "load_other_level_from_won": "wait 10, load 2, win",
        "restart_from_won_while_score_climbs_for_4_s": "win",
        "restart_from_won": "miss, win",
        "state_lost": "miss, miss, miss",
        "load_same_level_from_lost": "miss, miss, miss",
        "safe_shot_won_page_after_18_s": "dawdle 10, load 3",
    },
    "framing": {
        "two_queries_in_one_write": "ask",
        "configure_split_after_mid": "connect",
        "query_before_configure": "connect",
    },
    "time_up": {
        "safe_shot_sent_8_s_before_time_up": "load 1, until 52",
        "silence_until_dropped": "until 239.9, ask",
    },
    "time_up_on_won_page": {"load_on_won_page_after_time_up": "load 1, win, until 61"},
    "reconnect": {
        "best_scores_seen_by_other_team_round_3": "load 3, win, load 4, win, connect, join 2",
        "client_closes_on_won_page": "drop 0",
        "configure_on_reconnect": "connect",
    },
    "reconnect_without_time_limit": {"configure_on_reconnect": "connect, join 2, drop 0, connect"},
    "four_agents": {
        "configure": "configure 1, connect, configure 2, connect, configure 3, connect",
        "fifth_agent": "connect",
    },
}


class Player:
    def __init__(self, port, clock, hit, monkeypatch):
        self.port, self.clock, self.winning_drag, self.streams = port, clock, hit, []
        self.monkeypatch = monkeypatch

    async def dawdle(self, seconds):
        """Scripts the won page's delay, as the recording did."""
        self.monkeypatch.setattr(game, "_MEAN_DAWDLE", 1e9)
        self.monkeypatch.setattr(game, "_LONGEST_DAWDLE", seconds)

    async def send(self, writes, size, is_closed=False):
        reader, writer = self.streams[-1]
        for data in writes:
            writer.write(data)
            await turns()
        reply = await asyncio.wait_for(reader.read() if is_closed else reader.readexactly(size), 30)
        await turns()
        return reply + bytes(reader._buffer)

    async def request(self, request, size=1):
        return await self.send([encode_request(request)], size)

    async def connect(self):
        self.streams.append(await asyncio.open_connection("127.0.0.1", self.port))

    async def drop(self, which):
        self.streams[which][1].close()
        await turns()

    async def leave(self):
        await self.drop(-1)

    async def configure(self, team):
        await self.request(m.Configure(int(team)), 3)

    async def ask(self):
        await self.request(m.CurrentLevel())

    async def join(self, team):
        await self.configure(team)
        await self.ask()

    async def load(self, level):
        await self.request(m.LoadLevel(int(level)))

    async def hit(self):
        await self.request(m.Shoot(self.winning_drag))

    async def win(self):
        await self.hit()
        await self.wait(25)

    async def miss(self):
        await self.request(
            m.Shoot(replace(self.winning_drag, dx=500 - self.winning_drag.x, dy=200), safe=True)
        )

    async def wait(self, seconds):
        await self.clock.sleep(seconds)

    async def until(self, seconds):
        await self.wait(seconds - self.clock.now())

    async def set_up(self, steps):
        for verb, *numbers in map(str.split, filter(None, steps.split(", "))):
            await getattr(self, verb)(*map(json.loads, numbers))


async def turns():
    """Lets the arena finish with what it has been sent."""
    for _ in range(150):
        await asyncio.sleep(0)


def solved(reply):
    """Scripted scores cannot be repeated, but which levels have one can."""
    return [bool(score) for (score,) in struct.iter_unpack(">i", reply)]


@pytest.fixture(scope="module")
def runs(shared):
    return json.loads((shared / "reference/protocol-transcripts.json").read_text())["runs"]


def test_every_run_is_accounted_for(runs):
    assert set(runs) == set(RULES) | OTHER_RUNS


@pytest.mark.parametrize("run", RULES)
async def test_the_arena_answers_as_the_official_server_did(
    runs, run, clock, hit, lone_pig, safe_pig, monkeypatch
):
    count, rules = RULES[run]
    endless = safe_pig.model_copy(update={"scene": replace(safe_pig.scene, birds=(Bird.RED,) * 20)})
    levels = [lone_pig] * count if run in ("scores", "reconnect") else [lone_pig] + [endless] * (count - 1)
    async with Arena(levels, rules, 1, new_clock=lambda: clock).serving(port=0) as port:
        player = Player(port, clock, hit, monkeypatch)
        await player.set_up("dawdle 0, connect")
        for exchange in runs[run]["exchanges"]:
            name = exchange["name"]
            await player.set_up(SET_UP.get(run, {}).get(name, ""))
            if "reply" not in exchange or name in LEFT_OUT:
                continue
            writes = [bytes.fromhex(it) for it in exchange.get("request_writes", [exchange["request"]])]
            if name.startswith(("winning", "safe_shot_sent")):
                writes = [encode_request(m.Shoot(hit, safe="safe" in name))]
            expected, start = bytes.fromhex(exchange["reply"]), clock.now()
            pixels = exchange.get("reply_pixel_bytes", 0) + exchange.get("reply_screenshots", 0) * 1_209_608
            reply = await player.send(writes, len(expected) + pixels, "connection_closed" in exchange)
            assert len(reply) == len(expected) + pixels, name
            if "scores" in name and len(expected) > 1:
                assert solved(reply) == solved(expected), name
            else:
                assert reply[: len(expected)] == expected, name
            if name not in OTHER_SECONDS and "connection_closed" not in exchange:
                assert clock.now() - start == pytest.approx(exchange["seconds"], abs=0.25), name
        for which in range(len(player.streams)):
            await player.drop(which)
