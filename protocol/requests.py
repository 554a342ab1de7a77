"""Requests to and from bytes."""

import struct
from typing import Any

from protocol import messages as m
from protocol.errors import BadRequest

_CONFIGURE, _LOAD_LEVEL = 1, 51
_BODILESS: dict[int, type[m.Request[Any]]] = {
    11: m.Screenshot,
    12: m.State,
    13: m.BestScores,
    14: m.CurrentLevel,
    23: m.MyScores,
    34: m.ZoomOut,
    35: m.ZoomIn,
    36: m.ClickCentre,
    52: m.Restart,
}
_BODILESS_IDS = {kind: message_id for message_id, kind in _BODILESS.items()}
_SHOTS: dict[int, tuple[type[m.Drag | m.PolarDrag], bool]] = {
    31: (m.Drag, True),
    41: (m.Drag, False),
    32: (m.PolarDrag, True),
    42: (m.PolarDrag, False),
}
_SHOT_IDS = {kind: message_id for message_id, kind in _SHOTS.items()}
_SAFE_SEQUENCE, _FAST_SEQUENCE = 33, 43

_SHOT = struct.Struct(">B6i")
_TEAM = struct.Struct(">Bi")


def encode_request(request: m.Request[Any]) -> bytes:
    try:
        match request:
            case m.Configure(team):
                return _TEAM.pack(_CONFIGURE, team)
            case m.LoadLevel(level):
                return bytes([_LOAD_LEVEL, level])
            case m.Shoot(shot, safe):
                pull = (shot.dx, shot.dy) if isinstance(shot, m.Drag) else (shot.length, shot.centidegrees)
                return _SHOT.pack(
                    _SHOT_IDS[type(shot), safe], shot.x, shot.y, *pull, shot.release_ms, shot.tap_ms
                )
            case m.ShootSequence(shots, safe):
                head = bytes([_SAFE_SEQUENCE if safe else _FAST_SEQUENCE, len(shots)])
                return head + b"".join(map(encode_request, shots))
            case m.Unknown(message_id):
                return bytes([message_id])
            case _:
                return bytes([_BODILESS_IDS[type(request)]])
    except (struct.error, ValueError) as error:
        raise BadRequest(f"{request} does not fit the wire: {error}") from error


def request_size(received: bytes) -> int:
    """The length of the request that starts with these bytes, as far as they tell."""
    if not received:
        return 1
    if received[0] in (_SAFE_SEQUENCE, _FAST_SEQUENCE):
        return 2 + _SHOT.size * received[1] if len(received) > 1 else 2
    if received[0] in _SHOTS:
        return _SHOT.size
    return {_CONFIGURE: _TEAM.size, _LOAD_LEVEL: 2}.get(received[0], 1)


def decode_request(data: bytes) -> m.Request[Any]:
    """Reads one whole request, as measured by `request_size`."""
    message_id = data[0]
    if message_id in _BODILESS:
        return _BODILESS[message_id]()
    if message_id in _SHOTS:
        return _decode_shot(data)
    if message_id in (_SAFE_SEQUENCE, _FAST_SEQUENCE):
        shots = tuple(_decode_shot(data[start:]) for start in range(2, len(data), _SHOT.size))
        return m.ShootSequence(shots, safe=message_id == _SAFE_SEQUENCE)
    if message_id == _CONFIGURE:
        return m.Configure(_TEAM.unpack(data)[1])
    if message_id == _LOAD_LEVEL:
        return m.LoadLevel(data[1])
    return m.Unknown(message_id)


def _decode_shot(data: bytes) -> m.Shoot:
    message_id, x, y, first, second, release_ms, tap_ms = _SHOT.unpack_from(data)
    kind, safe = _SHOTS.get(message_id, (m.Drag, True))
    return m.Shoot(kind(x, y, first, second, tap_ms, release_ms), safe)
