"""Replies to and from bytes. Nothing marks their length or kind: only the request tells."""

import struct
from typing import Any, cast

from protocol import messages as m
from protocol.errors import BadReply, TeamRefused, TimeUp

TIME_UP = b"\xff"
"""Replaces the whole of any reply; no real one starts with it."""
MAX_FRAME_SIDE = 4096
FULL_SCORE_LIST = 4 * m.MAX_LEVELS

_MATCH = struct.Struct(">BbB")
_FRAME_HEAD = struct.Struct(">ii")


def encode_reply(request: m.Request[m.Reply], reply: m.Reply) -> bytes:
    value: Any = reply
    match request:
        case m.Configure():
            return _MATCH.pack(value.round, min(value.minutes or -1, m.MAX_MINUTES), value.levels)
        case m.Screenshot():
            return _FRAME_HEAD.pack(value.width, value.height) + bytes(value.rgb)
        case m.BestScores() | m.MyScores():
            return struct.pack(f">{len(value)}i", *value)
        case m.ShootSequence():
            return bytes(value)
        case _:
            return bytes([value])


def reply_size(request: m.Request[Any], received: bytes | bytearray, levels: int) -> int:
    """The length of the reply that starts with these bytes, as far as they tell.

    A score list has either `levels` or 21 entries, and counts as the short one until it outgrows that.
    """
    if not received or received.startswith(TIME_UP):
        return 1
    match request:
        case m.Configure():
            return _MATCH.size
        case m.Screenshot() if len(received) >= _FRAME_HEAD.size:
            width, height = _FRAME_HEAD.unpack_from(received)
            if not (0 < width <= MAX_FRAME_SIDE and 0 < height <= MAX_FRAME_SIDE):
                raise BadReply(f"the server announced a screenshot of {width} x {height} pixels")
            return int(_FRAME_HEAD.size + 3 * width * height)
        case m.Screenshot():
            return _FRAME_HEAD.size
        case m.BestScores() | m.MyScores():
            return 4 * levels if len(received) <= 4 * levels else FULL_SCORE_LIST
        case m.ShootSequence(shots):
            return len(shots)
        case _:
            return 1


def decode_reply(request: m.Request[m.Reply], data: bytes | bytearray, levels: int) -> m.Reply:
    """Reads one whole reply, as measured by `reply_size`."""
    if data.startswith(TIME_UP):
        if isinstance(request, m.Configure):
            raise TeamRefused(f"the server refused team {request.team}")
        raise TimeUp("time is up")
    if len(data) != reply_size(request, data, levels):
        raise BadReply(f"{len(data)} bytes are no reply to {request}")
    return cast(m.Reply, _decode(request, data, levels))


def _decode(request: m.Request[Any], data: bytes | bytearray, levels: int) -> object:
    match request:
        case m.Configure():
            round_number, minutes, level_count = _MATCH.unpack(data)
            if not 1 <= level_count <= m.MAX_LEVELS:
                raise BadReply(f"the server announced {level_count} levels")
            return m.RoundInfo(round_number, minutes if minutes > 0 else None, level_count)
        case m.Screenshot():
            width, height = _FRAME_HEAD.unpack_from(data)
            return m.Frame(width, height, bytes(memoryview(data)[_FRAME_HEAD.size :]))
        case m.State():
            if data[0] > max(m.GameState):
                raise BadReply(f"the server sent the unknown game state {data[0]}")
            return m.GameState(data[0])
        case m.CurrentLevel():
            return data[0]
        case m.BestScores() | m.MyScores():
            if any(data[::4]):
                raise BadReply("the server sent a score that no level can give")
            return struct.unpack_from(f">{levels}i", data)
        case m.ShootSequence():
            return tuple(map(bool, data))
        case _:
            return bool(data[0])
