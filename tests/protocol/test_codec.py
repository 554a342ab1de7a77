import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol import messages as m
from protocol.errors import BadReply, BadRequest, TeamRefused, TimeUp
from protocol.replies import decode_reply, encode_reply, reply_size
from protocol.requests import decode_request, encode_request, request_size

ints = st.integers(-(2**31), 2**31 - 1)
shoots = st.builds(
    m.Shoot, st.builds(m.Drag, *[ints] * 6) | st.builds(m.PolarDrag, *[ints] * 6), st.booleans()
)
bodiless = [m.Screenshot, m.State, m.BestScores, m.CurrentLevel, m.MyScores]
bodiless += [m.ZoomOut, m.ZoomIn, m.ClickCentre, m.Restart]
requests = st.one_of(
    shoots,
    st.builds(m.Configure, ints),
    st.builds(m.LoadLevel, st.integers(0, 255)),
    st.builds(m.ShootSequence, st.lists(shoots, max_size=4).map(tuple), st.booleans()),
    st.sampled_from([kind() for kind in bodiless]),
)


def split_requests(data):
    while data:
        size = request_size(data)
        yield decode_request(data[:size])
        data = data[size:]


@given(st.lists(requests, max_size=5))
def test_requests_survive_the_wire(sent):
    assert list(split_requests(b"".join(map(encode_request, sent)))) == sent


def test_a_number_too_big_for_the_wire_is_our_mistake():
    with pytest.raises(BadRequest):
        encode_request(m.Configure(2**31))


@pytest.mark.parametrize(
    ("request_", "data"),
    [
        (m.Screenshot(), "7fffffff7fffffff"),
        (m.State(), "09"),
        (m.State(), "0505"),
        (m.Configure(1), "011e00"),
    ],
)
def test_nonsense_is_a_bad_reply(request_, data):
    with pytest.raises(BadReply):
        decode_reply(request_, bytes.fromhex(data), 8)


@pytest.fixture(scope="module")
def exchanges(shared):
    """Each recorded exchange by run and name, with the number of levels of its server."""
    runs = json.loads((shared / "reference/protocol-transcripts.json").read_text())["runs"]
    found = {}
    for run, recorded in runs.items():
        arguments = recorded["server_arguments"].split()
        levels = int(arguments[arguments.index("-n") + 1]) if "-n" in arguments else 21
        found |= {
            f"{run}/{it['name']}": it | {"levels": levels}
            for it in recorded["exchanges"]
            if it.get("request")
        }
    return found


def decoded(exchange):
    request = decode_request(bytes.fromhex(exchange["request"]))
    return request, decode_reply(request, bytes.fromhex(exchange["reply"]), exchange["levels"])


def test_every_recorded_request_is_written_as_it_was_sent(exchanges):
    assert len(exchanges) > 130
    for exchange in exchanges.values():
        data = bytes.fromhex(exchange["request"])
        assert b"".join(map(encode_request, split_requests(data))) == data


def test_every_recorded_reply_is_measured_read_and_written_as_it_came(exchanges):
    checked = 0
    for name, exchange in exchanges.items():
        # The framing run splits and joins requests, which puts the server out of step on purpose.
        if not exchange.get("reply") or exchange["reply"].startswith("ff") or name.startswith("framing/"):
            continue
        request, levels = decode_request(bytes.fromhex(exchange["request"])), exchange["levels"]
        data = bytes.fromhex(exchange["reply"]) + bytes(exchange.get("reply_pixel_bytes", 0))
        assert reply_size(request, data, levels) == len(data), name
        reply = decode_reply(request, data, levels)
        written = encode_reply(request, reply)
        if isinstance(request, m.Configure):  # ff and 00 both mean no time limit
            assert decode_reply(request, written, levels) == reply
        else:
            assert written.ljust(len(data), b"\0") == data, name
        checked += 1
    assert checked > 100


@pytest.mark.parametrize(
    ("name", "request_", "reply"),
    [
        ("basics/configure", m.Configure(424242), m.RoundInfo(1, None, 21)),
        ("shots/configure", m.Configure(424242), m.RoundInfo(3, 30, 8)),
        ("main_menu_and_real_won_page/configure", m.Configure(424242), m.RoundInfo(1, None, 4)),
        ("basics/state_playing", m.State(), m.GameState.PLAYING),
        ("basics/current_level", m.CurrentLevel(), 5),
        ("basics/load_level_5_from_playing", m.LoadLevel(5), True),
        ("basics/restart_from_playing", m.Restart(), True),
        ("basics/zoom_out", m.ZoomOut(), True),
        ("basics/zoom_in", m.ZoomIn(), True),
        ("basics/click_centre", m.ClickCentre(), True),
        ("basics/mid_37", m.Unknown(37), False),
        ("basics/cartesian_fast_tap_1500", m.Shoot(m.Drag(190, 330, -60, 40, 1500)), True),
        ("basics/cartesian_safe_tap_1500", m.Shoot(m.Drag(190, 330, -60, 40, 1500), safe=True), True),
        ("shots/polar_safe_r1000_theta3099", m.Shoot(m.PolarDrag(190, 330, 1000, 3099), safe=True), True),
        ("scores/my_scores_after_restart_108950", m.MyScores(), (31230, 45670, 0, 108950)),
        ("reconnect/best_scores_seen_by_other_team_round_3", m.BestScores(), (0, 0, 31230, 0)),
        ("outside_region_and_reset/best_scores_after_reset_4_levels", m.BestScores(), (0, 0, 0, 0)),
    ],
)
def test_recorded_exchanges_mean_what_their_names_say(exchanges, name, request_, reply):
    assert decoded(exchanges[name]) == (request_, reply)


def test_time_up_and_a_refused_team(exchanges):
    late = [
        exchange
        for name, exchange in exchanges.items()
        if name.endswith("after_time_up") and "mid" not in name
    ]
    assert len(late) == 8
    for exchange in late:
        with pytest.raises(TimeUp):
            decoded(exchange)
    with pytest.raises(TeamRefused):
        decoded(exchanges["framing/configure_split_after_mid"])


def test_we_know_which_drags_the_server_fired(exchanges):
    names = [
        name
        for name in exchanges
        if name.startswith(("shots/shot_focus", "shots/shot_release", "shots/polar_safe"))
    ]
    assert len(names) == 8
    for name in names:
        drag = m.as_drag(decoded(exchanges[name])[0].shot)
        fired = [event.split(" ", 1)[1] for event in exchanges[name]["game_events"] if "drag" in event]
        assert fired == [f"drag {drag.x},{drag.y} by {drag.dx},{drag.dy}"] * drag.is_allowed, name
