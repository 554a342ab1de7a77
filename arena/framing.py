"""Reads requests as the official server does: it never waits for the rest of one."""

import asyncio
from typing import Any

from arena.notes import Notebook
from protocol import messages as m
from protocol.requests import decode_request, request_size
from protocol.streams import arrived

_GREEDY_READ = 1024
"""What the official server reads after the id of a configure or a sequence."""


def kind_of(message_id: bytes) -> m.Request[Any]:
    """The request as it would be with a body of zeros."""
    return _padded(message_id)


async def read_request(
    message_id: bytes, reader: asyncio.StreamReader, notes: Notebook
) -> m.Request[Any] | None:
    """None if the request cannot do without the body that has not arrived."""
    kind = kind_of(message_id)
    size = request_size(message_id)
    if size == 1:
        return kind
    is_greedy = isinstance(kind, m.Configure | m.ShootSequence)
    data = message_id + await arrived(reader, _GREEDY_READ if is_greedy else size - 1)
    if len(data) > request_size(data):
        notes.mistake("what follows a configure or a sequence in the same write is lost")
    elif len(data) < request_size(data):
        notes.mistake("a request came in pieces: it is read as it is, and its rest as further requests")
    return _padded(data) if data != message_id or isinstance(kind, m.LoadLevel) else None


def _padded(data: bytes) -> m.Request[Any]:
    size = request_size(data)
    return decode_request(data[:size].ljust(size, b"\0"))
